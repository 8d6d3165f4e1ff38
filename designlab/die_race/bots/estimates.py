"""What a compiled player can work out about dice, as a person could at the table. The exact odds supply the answers."""

from contextlib import suppress
from functools import lru_cache

from designlab.die_race.engine.board import face_on, kind_of
from designlab.die_race.engine.formulas import recall, roll_hash
from designlab.die_race.engine.race import Race
from designlab.die_race.engine.state import Call
from designlab.die_race.scoring import Scoring
from designlab.errors import InputError
from designlab.play.compiled import Record, codes, compiled, mix

MOST_DICE, MOST_NITROUS = 12, 2
"""More than these are estimated as this many."""
EXACT_REROLLS = 8
"""With more dice or different faces than this, a reroll simply keeps the dice that score."""
MILLION = 1_000_000

Estimate = codes("average", "passes", "lying", "spends", "scoring", "keeps", "gain")


@compiled
def average(race: Record, rules: Record, dice: int, nitrous: int) -> float:
    """The average distance of a sprint."""
    return _ask(race, rules, 0, Estimate.average, min(dice, MOST_DICE), nitrous, 0) / MILLION


@compiled
def passes(race: Record, rules: Record, dice: int, nitrous: int, gap: int) -> float:
    """The chance that a sprint goes further than `gap` spaces."""
    gap = max(-1, min(gap, int(20 * rules.unit)))
    return _ask(race, rules, 0, Estimate.passes, min(dice, MOST_DICE), nitrous, gap) / MILLION


@compiled
def lying(race: Record, rules: Record, dice: int, nitrous: int) -> float:
    """How far the best of the dice that lie rolled in the deciding player's pile would go."""
    return float(_ask(race, rules, _lying_hash(race, rules), Estimate.lying, dice, nitrous, 0))


@compiled
def spends(race: Record, rules: Record, dice: int, face: int) -> int:
    """How many of those best dice show this face."""
    return _ask(race, rules, _lying_hash(race, rules), Estimate.spends, dice, 0, face)


@compiled
def kept(race: Record, rules: Record, how: int, nitrous: int, face: int) -> int:
    """How many dice of this face to keep: those that are `scoring` now, or those that the best reroll `keeps`."""
    return _ask(race, rules, roll_hash(race), how, 0, nitrous, face)


@compiled
def reroll_gain(race: Record, rules: Record, nitrous: int) -> float:
    """The spaces that the best reroll adds on average."""
    return _ask(race, rules, roll_hash(race), Estimate.gain, 0, nitrous, 0) / MILLION


@compiled
def _lying_hash(race: Record, rules: Record) -> int:
    hashed = 0
    for place in range(race.held[race.asked]):
        card = race.cards[race.asked, place]
        for die in range(kind_of(rules, card).fuel):
            hashed += mix(face_on(rules, card, die)) >> 18  # a sum, as their order does not matter
    return hashed


@compiled
def _ask(race: Record, rules: Record, facts: int, estimate: int, dice: int, nitrous: int, number: int) -> int:
    return recall(
        race,
        facts ^ rules.scoring_hash,
        Call.estimate,
        0,
        dice << 8 | min(nitrous, MOST_NITROUS) << 4 | estimate,
        number,
    )


def answer(race: Race, wanted: int, number: int) -> int:
    """The host's side of all these. What the score cannot give, such as for a roll that never comes, counts as 0."""
    dice, nitrous, estimate, scoring = wanted >> 8, wanted >> 4 & 15, wanted & 15, race.setup.scoring
    with suppress(InputError):
        match estimate:
            case Estimate.average:
                return round(MILLION * scoring.odds(dice, nitrous).mean())
            case Estimate.passes:
                return round(MILLION * _passes(scoring, dice, nitrous, number))
            case Estimate.lying | Estimate.spends:
                faces = race.zone(race.current_player).faces
                runs = (faces[start : start + dice] for start in range(len(faces) - dice + 1))
                best = max(runs, key=lambda run: _distance(scoring, run, nitrous), default=())
                return _distance(scoring, best, nitrous) if estimate == Estimate.lying else best.count(number)
            case Estimate.scoring:
                return scoring.scoring_dice(race.dice).count(number)
        keep, gain = _best_reroll(scoring, race.dice, nitrous)
        return keep.count(number) if estimate == Estimate.keeps else round(MILLION * gain)
    return 0


_distance = lru_cache(maxsize=2**15)(Scoring.distance)


@lru_cache(maxsize=2**15)
def _passes(scoring: Scoring, dice: int, nitrous: int, gap: int) -> float:
    return float(scoring.odds(dice, nitrous).more_than(gap))


@lru_cache(maxsize=2**13)
def _best_reroll(scoring: Scoring, roll: tuple[int, ...], nitrous: int) -> tuple[tuple[int, ...], float]:
    now = scoring.distance(roll, nitrous)
    if max(len(roll), len(scoring.sides)) > EXACT_REROLLS:
        keep = scoring.scoring_dice(roll)
        return keep, abs(now) * (1 - len(keep) / len(roll)) / 2
    keep, mean = scoring.pool(len(roll), nitrous, 1).keeps(roll)[0]
    return keep, float(mean) - now
