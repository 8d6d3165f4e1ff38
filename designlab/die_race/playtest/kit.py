"""Die Race 2000 for playtesters: the kit's contents, and the pieces to print."""

from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from designlab.die_race.engine.game import start
from designlab.die_race.playtest.aid import bomb_risk, bombs_left, deck_sizes, player_aid
from designlab.die_race.playtest.question import judge
from designlab.die_race.playtest.sprint_guide import sprint_guide
from designlab.die_race.questions.balance import race_seats
from designlab.die_race.rules import TIE_BREAKS, Rules
from designlab.model import Answer
from designlab.share.kit.contents import AidSection, Dial, KitContents, KitMaker, Lookup, Verdict, bands, rule_sheet
from designlab.share.kit.results import MAX_SEATS

MOST_DICE, MOST_NITROUS, MOST_SPACES = 20, 3, 1_000
"""Past the first two, the tracker takes a typed distance. The last is for the printed track."""
_HERE = Path(__file__).parent


def how_to_play(rules: Rules) -> list[AidSection]:
    faces = sorted(rules.die_faces)
    roll = tuple(faces[len(faces) * sixths // 6] for sixths in (0, 2, 2, 4))[-rules.max_dice :]
    return rule_sheet(rules, _HERE / "how_to_play.txt", roll=roll, distance=rules.scoring.distance(roll))


def contents(rules: Rules) -> KitContents:
    tracker = (_HERE / "tracker.js").read_text(encoding="utf-8")
    lookups = [sprint_guide(rules), _risk(rules)]
    return KitContents(how_to_play(rules), lookups, tracker, _tables(rules))


def figures(rules: Rules) -> Answer:
    return race_seats.without_doubts()(rules, other_counts=False, games=2_000)


def print_and_play(rules: Rules) -> dict[str, Any]:
    return {
        "cards": [
            {"name": c.name, "count": c.count, "text": c.sentence(rules), "dice": c.fuel, "alarm": c.effect == "bomb"}
            for c in rules.deck
        ],
        "last_space": min(rules.last_space, MOST_SPACES - 1),
        "how_to_play": how_to_play(rules),
    }


def _risk(rules: Rules) -> Lookup:
    left, sizes = bombs_left(rules), deck_sizes(rules)
    dials = (
        Dial("bombs", "Bombs in the deck", bands(left[-1], left[0], len(left))[::-1]),
        Dial("cards", "Cards in the deck", sizes),
    )
    answers: dict[tuple[range, ...], list[Verdict]] = {
        (bombs, cards): [Verdict(risk, "that the next card is a bomb")]
        for bombs, cards in product(*(dial.bands for dial in dials))
        if (risk := bomb_risk(rules, bombs[0], cards))
    }
    return Lookup("risk", "Will the next card be a bomb?", dials, answers, "Exact, then rounded.")


def _tables(rules: Rules) -> dict[str, Any]:
    """For up to the largest table, since testers play with whoever comes. Cards and house rules are left to them."""
    table, race = rules.model_copy(update={"players": MAX_SEATS}), start(rules, Random(0))
    faces, worth, seats = sorted(set(rules.die_faces)), rules.scoring.worth, range(MAX_SEATS)
    dice = min(rules.max_dice + (3 if "dice" in rules.verbs else 0), MOST_DICE)
    nitrous = min(sum(card.amount for card in race.setup.deck if card.effect == "nitrous"), MOST_NITROUS)
    ties = [tied for mask in range(1, 2**MAX_SEATS) if (tied := tuple(s for s in seats if mask >> s & 1))[1:]]
    decided = rules.tie_break not in ("next_bomb", "longest_sprint")
    return {
        **{name: table.by_seat(name) for name in ("head_start", "starting_fuel", "first_turn_actions")},
        **{name: getattr(rules, name) for name in ("bombs", "ending_bomb", "actions_per_turn", "last_sprint")},
        "cards": rules.cards,
        "track": rules.last_space,
        "highest": rules.last_space if rules.past_the_end != "keep_counting" else None,
        "lowest": 0 if rules.below_zero == "stops" else None,
        "finish": rules.last_space if rules.past_the_end == "first_wins" else None,
        "faces": faces,
        "scores": [
            [[[worth(face, n, size, boost) for n in range(1, size + 1)] for face in faces] for size in range(dice + 1)]
            for boost in range(nitrous + 1)
        ],
        "bomb": {
            "drawer": rules.bomb_hits != "others",
            "others": rules.bomb_hits != "drawer",
            "ends_turn": rules.after_bomb == "turn_ends",
        },
        "tie_rule": TIE_BREAKS[rules.tie_break],
        "winners": {
            "".join(map(str, tied)): [race.break_tie(rules.tie_break, tied, drawer) for drawer in seats]
            for tied in (ties if decided else ())
        },
        "reminders": [{"when": rule.when, "text": rule.sentence(rules)} for rule in rules.house_rules],
    }


MAKER = KitMaker(contents, player_aid, figures, judge, print_and_play)
