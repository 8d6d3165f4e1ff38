"""Die Race 2000 for playtesters: the kit's contents, and the cards and track to print."""

from contextlib import suppress
from itertools import combinations_with_replacement, product
from math import comb
from pathlib import Path
from typing import Any

from designlab.die_race.engine.game import break_tie
from designlab.die_race.engine.race import Race
from designlab.die_race.engine.setup import setup_for
from designlab.die_race.house_rules import HouseRule, formula
from designlab.die_race.playtest.question import judge
from designlab.die_race.questions.common import BEST
from designlab.die_race.questions.seats import race_seats
from designlab.die_race.rules import TIE_BREAKS, Rules
from designlab.errors import InputError
from designlab.model import Answer
from designlab.odds.formulas.readback import condition_in_words, in_words
from designlab.playtests.codes import MAX_SEATS
from designlab.share.die_race.aid import bomb_risk, bombs_left, deck_sizes, player_aid, score_in_words
from designlab.share.die_race.sprint_guide import sprint_guide
from designlab.share.kit.contents import Dial, KitContents, KitMaker, Lookup, Section, Verdict, bands, rule_sheet

MOST_DICE, MOST_NITROUS, MOST_ROLLS = 20, 3, 6_000
"""The size of the tracker's table of scores. Past it, the tracker asks for the distance to be typed."""
MOST_SPACES = 1_000
"""Of the printed track."""
_HERE = Path(__file__).parent
_TERMS = {
    "lead": "Lead: how many spaces a player is ahead of their best rival. It is below 0 if they are behind",
    "position": "Space: where a player's vehicle stands",
    "fuel": "Fuel: how many dice the cards in a player's pile would give",
    "cards": "Cards: how many are in a player's pile",
    "last": "Last: alone in last place",
    "seat": "Seat: 1 for whoever went first, 2 for the next, and so on",
    "players": "Players: how many are in the race",
    "bombs_drawn": "Bombs drawn: how many have gone off so far",
    "turn": "Turn: the number of this turn, counting every player's",
    "dice": "Dice: how many the sprint has",
    "distance": "Distance: how far the sprint went",
    "roll": "Roll: the sprint's dice as they lie",
    "their": "Their own: each player that the rule touches works it out for themselves",
}
"""What the facts in a house rule's formula mean at the table."""


def how_to_play(rules: Rules) -> list[Section]:
    """The rules in the order of play, with a worked sprint and the meaning of each word that a formula uses."""
    faces = sorted(rules.die_faces)
    roll = tuple(faces[len(faces) * sixths // 6] for sixths in (0, 2, 2, 4))[-rules.max_dice :]
    turnings = [tuple(face if die in rules.wild_faces else die for die in roll) for face in faces]
    picks = ((dice, die) for dice in turnings for die in dice)
    turned, value = max(picks, key=lambda pick: pick[1] * pick[0].count(pick[1]))
    example = {"roll": roll, "turned": turned, "value": value, "distance": rules.scoring.distance(roll)}
    effects = [*(rule.effect for rule in rules.house_rules), *(card.does for card in rules.supplies if card.count)]
    used = {word for effect in effects for fact in effect.uses for word in (fact, *fact.split("_"))}
    meanings = _TERMS | ({"roll": "Roll: the sprint's dice before any wild one is turned"} if rules.wild_faces else {})
    terms = [meaning for word, meaning in meanings.items() if word in used]
    for effect in effects:
        for text, read in ((effect.amount, in_words), (effect.only_if, condition_in_words)):
            if isinstance(text, str) and "(" in text:
                terms.append(f"“{text}” means: {read(formula(text, effect.when))}")
    can_reverse = "below_zero" not in rules.idle() and any(
        rules.scoring.odds(dice).outcomes[0] < 0 for dice in range(1, rules.max_dice + 1)
    )
    facts = {"score": score_in_words(rules), "terms": terms, "can_reverse": can_reverse}
    facts["moves_back"] = any(each.do == "move" and not str(each.amount).isdigit() for each in effects)
    return rule_sheet(rules, _HERE / "how_to_play.txt", **example, **facts)


def contents(rules: Rules) -> KitContents:
    """The sprint advice, the bomb risk and the tracker."""
    tracker = (_HERE / "tracker.js").read_text(encoding="utf-8")
    return KitContents([sprint_guide(rules), _risk(rules)], tracker, _tracker_tables(rules), "Distance")


def figures(rules: Rules) -> Answer:
    """Each seat's wins, to show testers what a change does."""
    return race_seats.without_doubts()(rules, bot=BEST, other_counts=False, games=16_000)


def print_and_play(rules: Rules) -> dict[str, Any]:
    """The cards and the length of the track, as print_and_play.typ takes them."""
    return {
        "cards": [
            {"name": c.name, "count": c.count, "text": c.sentence(rules), "dice": c.fuel, "alarm": c.effect == "bomb"}
            for c in rules.deck
        ],
        "last_space": min(rules.last_space, MOST_SPACES - 1),
    }


def _risk(rules: Rules) -> Lookup:
    """The chance that the next card is a bomb, by the bombs and cards in the deck."""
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


def _score_tables(rules: Rules, nitrous: int) -> list[Any]:
    """The distances of rolls of 1, 2, 3... dice, as far as a sprint can go or the limits allow.

    Each table is by face and then by how many dice show it. If that does not settle the score, it is by the whole
    roll, written as the sorted places of its faces: "0,2,2,4".
    """
    faces, scoring, tables = sorted(set(rules.die_faces)), rules.scoring, list[Any]()
    most = MOST_DICE if "dice" in rules.verbs else min(rules.max_dice, MOST_DICE)
    with suppress(InputError):  # the formula need not work for more dice than the rules allow
        for dice in range(1, most + 1):
            if not (scoring.sees_roll or scoring.wild):
                tables.append([[scoring.worth(face, n, dice, nitrous) for n in range(1, dice + 1)] for face in faces])
            elif comb(dice + len(faces), dice) <= MOST_ROLLS:
                rolls = combinations_with_replacement(range(len(faces)), dice)
                tables.append({",".join(map(str, r)): scoring.distance([faces[n] for n in r], nitrous) for r in rolls})
    return tables


def _tie_winners(table: Rules, tied: tuple[int, ...], drawer: int) -> list[int]:
    """Who the engine gives a tie to."""
    race = Race(setup_for(table), 0)
    race.write(tied=sum(1 << seat for seat in tied), final_drawer=drawer)
    winners = break_tie(race.state, race.setup.tables, race.setup.tables["tie_break"])
    return [seat for seat in range(MAX_SEATS) if winners >> seat & 1]


def _tracker_tables(rules: Rules) -> dict[str, Any]:
    """All that tracker.js knows of the rules, for up to the most players, since testers play with whoever comes."""
    table = rules.model_copy(update={"players": MAX_SEATS})
    nitrous = sum(card.amount for card in setup_for(rules).deck if card.effect == "nitrous")
    seats = range(MAX_SEATS)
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
        "max_dice": rules.max_dice,
        "faces": sorted(set(rules.die_faces)),
        "nitrous": nitrous,
        "scores": [_score_tables(rules, added) for added in range(min(nitrous, MOST_NITROUS) + 1)],
        "bomb": {
            "drawer": rules.bomb_hits != "others",
            "others": rules.bomb_hits != "drawer",
            "ends_turn": rules.after_bomb == "turn_ends",
        },
        "tie_rule": TIE_BREAKS[rules.tie_break],
        "winners": {
            "".join(map(str, tied)): [_tie_winners(table, tied, drawer) for drawer in seats]
            for tied in (ties if decided else ())
        },
        "house_rules": [_for_tracker(rule, rules) for rule in rules.house_rules],
    }


def _for_tracker(rule: HouseRule, rules: Rules) -> dict[str, Any]:
    """A house rule as tracker.js takes it. It is `plain` if the tracker can carry it out, knowing no cards."""
    amount = rule.amount if isinstance(rule.amount, int) else None
    can_follow = {
        "move": True,
        "actions": (rule.when, rule.who) == ("turn_start", "me") and (amount or 0) > 0,
        **dict.fromkeys(("discard", "lose"), rule.when != "bomb"),
    }.get(rule.do, False)
    plain = can_follow and amount is not None and rule.when != "roll" and rule.who != "chosen"
    return dict(rule) | {"verb": rule.do, "amount": amount, "plain": plain, "text": rule.sentence(rules)}


MAKER = KitMaker(how_to_play, contents, player_aid, figures, judge, print_and_play)
