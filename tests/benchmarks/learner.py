"""How well the self-taught player plays, and how long it takes to learn. Name parts to run only those."""

import os
import sys
from functools import partial
from tempfile import TemporaryDirectory
from time import process_time

from designlab.die_race import HouseRule, Perfect, Rules, SelfTaught, SprintAt, Strong, simulate
from designlab.die_race.bots.self_taught import GAMES_FROM_NOTHING, teach
from designlab.die_race.box import BOX
from designlab.die_race.engine.game import Race, deal
from designlab.die_race.questions.worth import FUEL, ExtraCard
from designlab.die_race.solvers.general import solution
from designlab.play import solve
from designlab.play.match import Challenge
from designlab.play.simulation import run
from tests.die_race.test_worth import Relay

GAMES = 20_000
EXAMPLES = HouseRule.examples()


def wins(rules, bot, rival, games=GAMES):
    """The bot takes each seat in turn."""
    return run(Challenge(BOX.start, rules, bot, rival), games // rules.players, seed=7).mean("win")


def report(label, share):
    print(f"- {label}: {share:.1%} ± {share.margin * 100:.1f}", flush=True)


def perfect():
    for changes in ({}, {"fuel": 24, "max_dice": 4}, {"actions_per_turn": 3}, {"head_start": (0, 3), "bombs": 5}):
        report(
            f"Basic duel against Perfect, {changes or 'standard'}",
            wins(Rules.basic(**changes), SelfTaught(), Perfect()),
        )


def strong():
    for players in (2, 3, 4):
        report(f"Full deck, {players} players, against Strong", wins(Rules(players=players), SelfTaught(), Strong()))


def habits():
    for name, deck in {"Full deck": Rules(), "Basic game": Rules.basic()}.items():
        for players in (2, 3, 4):
            rules = deck.with_changes(players=players)
            best = max(range(2, 7), key=lambda fuel: wins(rules, SprintAt(fuel), SelfTaught(), GAMES // 10))
            report(
                f"{name}, {players} players, sprint at {best}", wins(rules, SprintAt(best), SelfTaught(), GAMES // 2)
            )


def against_the_solver(rules):
    """Exactly: every game is followed, with each seat held to its own player's move."""
    best, player = solution(partial(deal, rules)), SelfTaught().for_rules(rules)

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


def timing():
    def seconds(work, *arguments):
        began = process_time()
        return work(*arguments), process_time() - began

    simulate(Rules(), games=3000, workers=1)
    _, unit = seconds(simulate, Rules(), None, 10_000, 2, 1)
    changed = Rules(house_rules=[EXAMPLES["The bomb's drawer goes back"]])
    for name, rules, rival, work in (
        ("From nothing, full deck", Rules(), Strong(), partial(teach, games=GAMES_FROM_NOTHING)),
        ("From nothing, basic duel", Rules.basic(), Perfect(), partial(teach, games=GAMES_FROM_NOTHING)),
        ("After one rule changes", changed, Strong(), SelfTaught().for_rules),
    ):
        player, taken = seconds(work, rules)
        report(f"{name}: {taken / unit:.1f} units of {unit:.1f} s. Against {rival}", wins(rules, player, rival))


if __name__ == "__main__":
    with TemporaryDirectory() as cache:
        os.environ["DESIGNLAB_CACHE"] = cache
        for part in (perfect, strong, habits, solved, judging, timing):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()
