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

Estimate = codes(
    "average",  # the distance of a sprint with so many dice
    "passes",  # the chance that it goes further than `number` spaces
    "lying",  # how far the best of the dice that lie rolled in the deciding player's pile would go
    "spends",  # how many of those best dice show the face `number`
    "scoring",  # how many dice of that face score in the present roll
    "keeps",  # how many of them the best reroll keeps
    "gain",  # the spaces that the best reroll adds on average
)


@compiled
def estimate(race: Record, rules: Record, what: int, dice: int, nitrous: int, number: int) -> float:
    """One of the `Estimate`s. The host's `answer` is remembered under any dice that it depends on."""
    facts = 0
    if what <= Estimate.passes:
        dice, number = min(dice, MOST_DICE), max(-1, min(number, int(20 * rules.unit)))
    else:
        facts = _lying_hash(race, rules) if what <= Estimate.spends else roll_hash(race)
    wanted = dice << 8 | min(nitrous, MOST_NITROUS) << 4 | what
    return recall(race, facts ^ rules.scoring_hash, Call.estimate, 0, wanted, number) / MILLION


@compiled
def _lying_hash(race: Record, rules: Record) -> int:
    hashed = 0
    for place in range(race.held[race.asked]):
        card = race.cards[race.asked, place]
        for die in range(kind_of(rules, card).fuel):
            hashed += mix(face_on(rules, card, die)) >> 18  # a sum, as their order does not matter
    return hashed


def answer(race: Race, wanted: int, number: int) -> int:
    """An estimate, in millionths. What the score cannot give, such as for a roll that never comes, counts as 0."""
    dice, nitrous, what, scoring = wanted >> 8, wanted >> 4 & 15, wanted & 15, race.setup.scoring
    with suppress(InputError):
        match what:
            case Estimate.average:
                return round(MILLION * scoring.odds(dice, nitrous).mean())
            case Estimate.passes:
                return round(MILLION * float(scoring.odds(dice, nitrous).more_than(number)))
            case Estimate.lying | Estimate.spends:
                faces = race.zone(race.current_player).faces
                runs = (faces[start : start + dice] for start in range(len(faces) - dice + 1))
                best = max(runs, key=lambda run: _distance(scoring, run, nitrous), default=())
                return MILLION * (_distance(scoring, best, nitrous) if what == Estimate.lying else best.count(number))
            case Estimate.scoring:
                return MILLION * scoring.scoring_dice(race.dice).count(number)
        keep, gain = _best_reroll(scoring, race.dice, nitrous)
        return round(MILLION * (keep.count(number) if what == Estimate.keeps else gain))
    return 0


_distance = lru_cache(maxsize=2**15)(Scoring.distance)


@lru_cache(maxsize=2**13)
def _best_reroll(scoring: Scoring, roll: tuple[int, ...], nitrous: int) -> tuple[tuple[int, ...], float]:
    now = scoring.distance(roll, nitrous)
    if max(len(roll), len(scoring.sides)) > EXACT_REROLLS:
        keep = scoring.scoring_dice(roll)
        return keep, abs(now) * (1 - len(keep) / len(roll)) / 2
    keep, mean = scoring.pool(len(roll), nitrous, 1).keeps(roll)[0]
    return keep, float(mean) - now
