"""Production on one core: games a second, the time of a search, and what the best challengers win against its mix."""

from itertools import product
from time import process_time

from designlab.play.match import Match
from designlab.play.simulation import run
from designlab.production import Rules, SelfTaught, Tycoon
from designlab.production.bots.search import Search
from designlab.production.bots.self_taught import shipped_mixes
from designlab.production.box import BOX
from tests.production.outsiders import OUTSIDERS
from tests.production.twins import PROPOSAL

CHALLENGED = {
    "As written": Rules(),
    "Our proposal": PROPOSAL,
    "A dividend of $1": Rules(dividend=1),
    "A sale drops the price; free moves": Rules(sell_drop=1, changing_area="free"),
}
SIMPLE = [
    Tycoon("simple", *fields)
    for fields in product(
        ("holding", "own", "others", "spite", "nothing"), ("trade", "hold", "never"), (1, 3, 10), (False, True)
    )
]


def timed(work, *arguments):
    began = process_time()
    return work(*arguments), process_time() - began


def speed():
    rules = Rules()
    for name in ("buy-and-hold", "trader", "self-taught"):
        compiled, stepwise = BOX.match(rules, name), Match(BOX.start, rules, BOX.seated(name, rules.players))
        compiled.play(range(1)), stepwise.play(range(1))  # pays for loading the engine
        fast, slow = 4_000 / timed(compiled.play, range(4_000))[1], 5 / timed(stepwise.play, range(5))[1]
        print(f"- Three {name} bots: **{fast:,.0f} games a second**, {fast / slow:,.0f}× a step at a time from Python")


def strength():
    print("| Rules | Search | Best simple plan | Best of a fresh search | Best outsider |\n|---|--:|--:|--:|--:|")
    for name, rules in CHALLENGED.items():
        mix, seconds = timed(SelfTaught().for_rules, rules)

        def wins(bot, games, seed=2, rules=rules, mix=mix):
            return run(BOX.challenge(rules, bot, mix), games, seed, workers=1).rate("win")

        simple = max(SIMPLE, key=lambda plan: wins(plan, 20, seed=1))
        fresh, _ = Search(rules, effort=2, seed=99).best_reply(mix, shipped_mixes()[1])
        best = wins(simple, 500), wins(fresh, 1_000), max(wins(bot, 30) for bot in OUTSIDERS)
        print(f"| {name} | {seconds:.0f} s |", *(f"{each:.0%} |" for each in best), flush=True)


if __name__ == "__main__":
    speed()
    strength()
