"""How well the self-taught player plays, and what practice adds. Name parts to run only those."""

import os
import sys
from functools import partial
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from designlab.die_race.questions.worth import FUEL, ExtraCard

from designlab.die_race import HouseRule, Perfect, Rules, SelfTaught, SprintAt, Strong
from designlab.die_race.box import BOX
from designlab.die_race.engine.game import Race, deal
from designlab.die_race.solvers.general import solution
from designlab.play import solve
from designlab.play.game import win_shares
from designlab.play.match import Challenge
from designlab.play.playout import one_thread
from designlab.play.simulation import run
from designlab.play.tally import Tally
from tests.benchmarks.earlier import imported
from tests.benchmarks.release import UNSEEN_HOUSE_RULES
from tests.die_race.test_worth import Relay

GAMES = 6_000
SHIPPED = SelfTaught(learn=False)
EXAMPLES = HouseRule.examples()
UNSEEN_BASIC_RULES = (
    {"fuel": 25, "max_dice": 4},
    {"fuel": 33, "actions_per_turn": 3},
    {"fuel": 27, "actions_per_turn": 1, "max_dice": 9},
    {"fuel": 31, "bombs": 6, "ending_bomb": 5, "die_faces": (1, 2, 3, 4, 5)},
    {"fuel": 29, "score": "2 * value * count + dice * dice"},
)
"""Each has a count of fuel, and the last a score, that the shipped player was never taught under."""
HOUSE_RULES = {
    **UNSEEN_HOUSE_RULES,
    "Whoever is 18 ahead rolls a die fewer": {"when": "roll", "do": "dice", "amount": -1, "only_if": "lead > 17"},
    "The bomb's drawer goes back": {"when": "bomb", "do": "move", "amount": -5},
    "Everyone keeps a card from a bomb": {"when": "bomb", "who": "everyone", "do": "keep"},
}


def wins(rules, bot, rival, games=GAMES):
    """The bot takes each seat in turn."""
    return run(Challenge(BOX.start, rules, bot, rival, BOX.luck), games // rules.players, seed=7).rate("win")


def report(label, share):
    print(f"- {label}: {share:.1%} ± {share.margin * 100:.1f}", flush=True)


def perfect():
    for changes in ({}, *UNSEEN_BASIC_RULES):
        share = wins(Rules.basic(**changes), SHIPPED, Perfect())
        report(f"Basic duel against Perfect, {changes or 'standard'}", share)


def against_released(released, changes):
    """Each game runs in both engines on the same luck, so that each player gets the view that it was taught on."""
    rules, old_rules = Rules(**changes), released.Rules(**changes)
    players, tally = (SHIPPED.for_rules(rules), released.SelfTaught().for_rules(old_rules)), Tally(7)
    for first in range(0, GAMES, 250):
        seeds = range(first, first + 250)
        pairs = [
            (BOX.luck.start(rules, Random(n // 2)), released.box.BOX.start(old_rules, Random(n // 2))) for n in seeds
        ]
        while going := [(n % 2, pair) for n, pair in enumerate(pairs) if pair[0].legal_actions()]:
            turns = [[pair for mine, pair in going if (pair[0].current_player != mine) == side] for side in (0, 1)]
            for side, waiting in enumerate(turns):
                games = [pair[side] for pair in waiting]
                asked = [(game.view(game.current_player), game.legal_actions()) for game in games]
                choices = (
                    players[side].choose_all([(view, actions, None, None) for view, actions in asked]) if asked else []
                )
                for pair, (_, actions), action in zip(waiting, asked, choices, strict=True):
                    for game in pair:
                        game.apply(game.legal_actions()[actions.index(action)])
        assert all(new.positions == old.positions for new, old in pairs)
        games = [new for new, _ in pairs]
        shares = [win_shares(game) for game in games] - BOX.luck.measure(games)
        tally.add({"win": (shares[::2, 0] + shares[1::2, 1]) / 2}, len(games) // 2)
    return tally.mean("win")


def release():
    """The last release's player first learns the rules, and today's does not."""
    with imported("die_race") as released, one_thread():
        report("Standard rules, against the last release", against_released(released, {}))
        for name, rule in HOUSE_RULES.items():
            report(f"{name}, against the last release", against_released(released, {"house_rules": [rule]}))


def strong():
    for players in (2, 3, 4):
        report(f"Full deck, {players} players, against Strong", wins(Rules(players=players), SHIPPED, Strong()))


def habits():
    for name, deck in {"Full deck": Rules(), "Basic game": Rules.basic()}.items():
        for players in (2, 3, 4):
            rules = deck.with_changes(players=players)
            best = max(range(2, 7), key=lambda fuel: wins(rules, SprintAt(fuel), SHIPPED, GAMES // 10))
            report(f"{name}, {players} players, sprint at {best}", wins(rules, SprintAt(best), SHIPPED, GAMES // 2))


def against_the_solver(rules):
    """Exactly: every game is followed, with each seat held to its own player's move."""
    best, player = solution(partial(deal, rules)), SHIPPED.for_rules(rules)

    def value(mine):
        class Played(Race):
            __slots__ = ()

            def legal_actions(self):
                if len(self.choices) < 2:
                    return self.choices
                if self.current_player == mine:
                    return (player(self.view(mine), self.choices, None),)
                free = self.copy(self.luck)
                free.__class__ = Race
                return (best.best_move(free),)

        return solve(lambda luck: Played(rules, luck).begin()).values[mine]

    return (value(0) + value(1)) / 2


def solved():
    for label in (
        "The bomb's drawer goes back",
        "Whoever is behind gets an extra action",
        "The leader discards each turn",
    ):
        share = against_the_solver(Rules.basic(6, house_rules=[EXAMPLES[label]]))
        print(f"- 6 fuel, {label.lower()}, against solve: {share:.1%}", flush=True)


def judging():
    """Card worth as the critic judges it, against the same player's games played to the end."""
    player, cards = SelfTaught().for_rules(Rules()), {card.name: card for card in (FUEL, *Rules().supplies)}
    judged, played = (
        run(ExtraCard(Rules(), bot, cards), games, seed=7) for bot, games in ((player, 3_000), (Relay(player), 8_000))
    )
    for name in cards:
        report(f"{name}, judged {judged.mean(('gain', name)):.1%}, played out", played.mean(("gain", name)))


def practice():
    for name, rule in UNSEEN_HOUSE_RULES.items():
        rules, began = Rules(house_rules=[rule]), process_time()
        polished = SelfTaught().for_rules(rules)
        report(f"{name}: after {process_time() - began:.0f} s of practice", wins(rules, polished, SHIPPED))


if __name__ == "__main__":
    with TemporaryDirectory() as cache:
        os.environ["DESIGNLAB_CACHE"] = cache
        for part in (perfect, release, strong, habits, solved, judging, practice):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()
