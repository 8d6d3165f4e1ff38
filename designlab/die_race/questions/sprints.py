"""Questions about one sprint."""

from fractions import Fraction
from itertools import compress
from typing import Annotated

from designlab.die_race.engine.sprints import Sprints
from designlab.die_race.questions.common import SCORING
from designlab.die_race.rules import Rules
from designlab.die_race.scoring import ROLL_SCORES, WRITTEN_SCORE
from designlab.errors import InputError, NotCovered
from designlab.model import Answer, Chart, Method, Setting, progress, question
from designlab.model.answer import Row, Threshold
from designlab.odds.dice import D6, MAX_DICE, MAX_REROLLS
from designlab.odds.formulas.readback import in_words
from designlab.odds.sprints import MAX_NITROUS
from designlab.words import listing, number, percent, plural

Dice = Annotated[int, Setting("Dice", "One for each fuel spent.", limits=(1, MAX_DICE), slider=(1, 12))]
UpTo = Annotated[int, Setting("Dice, up to", limits=(2, 40), slider=(2, 12))]
Nitrous = Annotated[int, Setting("Nitrous Oxide cards", limits=(0, MAX_NITROUS), slider=(0, 2))]
Rerolls = Annotated[int, Setting("Rerolls", limits=(0, MAX_REROLLS), slider=(0, 2))]

ONE_SPRINT = (*SCORING, "house_rules")
BEST_REROLLS = Method.solved("average distance")
OTHER_SCORES: dict[str, dict[str, object]] = {
    "Leave out the dice multiplier": {"score": "value * count"},
    "Reward big sets": {"score": "value * count^2"},
    **{label: {"score": score} for label, score in ROLL_SCORES.items()},
    "Ones are wild": {"wild_faces": (1,), "die_faces": D6},
    "Eight-sided dice": {"die_faces": (1, 2, 3, 4, 5, 6, 7, 8)},
    "Averaging dice": {"die_faces": (2, 3, 3, 4, 4, 5), "wild_faces": ()},
}


def _dice(count: int) -> str:
    return plural(count, "die", "dice")


def _over_the_cap(rules: Rules, dice: int) -> str:
    """A caveat for the answer if the rules allow no sprint of so many dice, and otherwise nothing."""
    if dice <= rules.max_dice:
        return ""
    return f"These rules allow at most {_dice(rules.max_dice)} in a sprint (an assumption), so this is a what-if."


def _as_read(rules: Rules) -> str:
    """A sentence on any score, wild face or house rule of the designer's own, with a space after it; or nothing."""
    scoring, sprints, clauses = rules.scoring, Sprints(rules), []
    if rules.wild_faces:
        clauses.append(f"a {listing(sorted(scoring.wild), 'or')} is wild")
    if rules.score != WRITTEN_SCORE:
        clauses.append(f"a roll scores {in_words(scoring.formula)}{' for its best value' if scoring.sees_sets else ''}")
    if sprints.counted:
        clauses.append(f"{plural(len(sprints.counted), 'house rule is', 'house rules are')} counted in")
    if sprints.depend_on_the_race:
        clauses.append("we take a sprint to which no house rule about the state of the race applies")
    return f"Here {listing(clauses)}. " if clauses else ""


@question(
    "How far does a sprint go?",
    uses=ONE_SPRINT,
    main=("dice", "target", "nitrous", "rerolls"),
    live=("dice", "nitrous"),
    presets=OTHER_SCORES,
)
def sprint(
    rules: Rules,
    dice: Dice = 4,
    target: Annotated[int, Setting("Distance needed", limits=(0, 10**9), slider=(0, 200))] = 30,
    nitrous: Nitrous = 0,
    rerolls: Rerolls = 0,
) -> Answer:
    distance = Sprints(rules).distance(dice, nitrous=nitrous, rerolls=rerolls)
    return Answer.of(
        distance,
        "Distance",
        f"{_as_read(rules)}A sprint with {_dice(dice)} goes {number(distance.mean())} spaces on average, "
        f"and reaches {target} or more {percent(distance.at_least(target))} of the time.",
        metrics={"Unlucky (1 in 10)": distance.quantile(0.1), "Lucky (1 in 10)": distance.quantile(0.9)},
        threshold=Threshold("target", target, {"Reaches the distance": distance.at_least}),
        method=BEST_REROLLS if rerolls else Method(),
        assumptions=rules.assumptions(compress(("nitrous_use", "reroll_use"), (nitrous, rerolls))),
        notice=_over_the_cap(rules, dice),
    )


@question("What is one more die worth?", uses=ONE_SPRINT, main=("up_to", *SCORING), presets=OTHER_SCORES)
def one_more_die(rules: Rules, up_to: UpTo = 6) -> Answer:
    largest_first = range(up_to, -1, -1)  # so that too large is refused at once
    means = progress.each(lambda dice: Sprints(rules).distance(dice).mean(), largest_first, "Rolling")[::-1]
    rows: list[Row] = [
        {"Dice": n, "Average": means[n], "Per fuel card": means[n] / n, "Last die adds": means[n] - means[n - 1]}
        for n in range(1, up_to + 1)
    ]
    verdict, joint = ("Hoarding pays", "but") if means[-1] / up_to > means[1] else ("Hoarding gains nothing", "and")
    return Answer(
        f"{_as_read(rules)}{verdict}. Each fuel card moves you {plural(means[1], 'space')} alone, {joint} "
        f"{number(round(means[-1] / up_to, 1))} in a sprint of {up_to}.",
        {"Average": means[-1], "Per fuel card": means[-1] / up_to, "Last die adds": means[-1] - means[-2]},
        rows,
        Chart("lines", "Dice", ("Per fuel card", "Last die adds"), y_title="Spaces"),
        notice=_over_the_cap(rules, up_to),
    )


@question("Nitrous Oxide, a reroll or one more die?", uses=(*ONE_SPRINT, "nitrous_use", "reroll_use"))
def boosts(rules: Rules, up_to: Annotated[int, Setting("Dice, up to", limits=(1, 14), slider=(1, 10))] = 6) -> Answer:
    def gains(dice: int) -> dict[str, Fraction]:
        boosted = {
            "Nitrous Oxide": Sprints(rules).distance(dice, nitrous=1),
            "A reroll": Sprints(rules).distance(dice, rerolls=1),
            "One more die": Sprints(rules).distance(dice + 1),
        }
        return {name: result.mean() - Sprints(rules).distance(dice).mean() for name, result in boosted.items()}

    largest_first = progress.each(gains, range(up_to, 0, -1), "Rolling")  # so that too large is refused at once
    last = largest_first[0]
    nitrous, reroll, die = map(number, last.values())
    return Answer(
        f"{_as_read(rules)}{max(last, key=last.__getitem__)} helps most. In a sprint of {_dice(up_to)}, Nitrous Oxide "
        f"adds {nitrous} spaces on average, a reroll {reroll} and one more die {die}.",
        last,
        [{"Dice": dice, **row} for dice, row in enumerate(reversed(largest_first), start=1)],
        Chart("lines", "Dice", tuple(last), y_title="Spaces added"),
        BEST_REROLLS,
        assumptions=rules.assumptions(("nitrous_use", "reroll_use")),  # even if the deck has neither card
        notice=_over_the_cap(rules, up_to),
    )


def _some_roll(rules: Rules, _given: object) -> dict[str, tuple[int, ...]]:
    """A low face, a middling pair and a high face of the rules' own die. On an ordinary one, that is 1, 3, 3, 5."""
    faces = sorted(rules.die_faces)
    return {"roll": tuple(faces[len(faces) * third // 3] for third in (0, 1, 1, 2))}


@question(
    "Which dice should I keep?",
    uses=(*ONE_SPRINT, "nitrous_use", "reroll_use"),
    live=("rerolls", "nitrous"),
    defaults=_some_roll,
)
def keep(
    rules: Rules,
    roll: Annotated[tuple[int, ...], Setting("My roll", "The faces showing.")] = (1, 3, 3, 5),
    rerolls: Annotated[int, Setting("Rerolls left", limits=(1, MAX_REROLLS), slider=(1, 3))] = 1,
    nitrous: Nitrous = 0,
) -> Answer:
    if not roll:
        raise InputError("My roll needs at least one die.")
    options = Sprints(rules).pool(len(roll), nitrous, rerolls).keeps(roll)
    now = Sprints(rules).spaces(roll, nitrous)
    (best, average), *_ = options

    def choice(kept: tuple[int, ...]) -> str:
        return "Keep them all" if len(kept) == len(roll) else f"Keep the {listing(kept)}" if kept else "Reroll them all"

    rows: list[Row] = [{"Choice": choice(kept), "Average": mean, "Gain": mean - now} for kept, mean in options]
    return Answer(
        f"{_as_read(rules)}{choice(best)}{' and reroll the rest' if 0 < len(best) < len(roll) else ''}. "
        f"The roll goes {plural(now, 'space')} as it lies, and {number(average)} on average with the best rerolls.",
        {"As it lies": now, "With the best reroll": average},
        rows,
        Chart("bars", "Choice", "Average", y_title="Average distance", reference=("As it lies", now), rows=rows[:8]),
        BEST_REROLLS,
        assumptions=rules.assumptions(compress(("nitrous_use", "reroll_use"), (nitrous, rerolls))),
    )


@question(
    "One big sprint or two small ones?", uses=(*ONE_SPRINT, "roll_fuel"), live=("first", "second"), presets=OTHER_SCORES
)
def split(
    rules: Rules,
    first: Annotated[int, Setting("Dice in the first sprint", limits=(1, 50), slider=(1, 4))] = 3,
    second: Annotated[int, Setting("Dice in the second", limits=(1, 50), slider=(1, 4))] = 3,
) -> Answer:
    if rules.roll_fuel == "when_drawn":
        raise NotCovered("Here fuel is rolled when it is drawn, so the best split depends on the dice. Ask “advise”.")
    big = Sprints(rules).distance(first + second)
    small = Sprints(rules).distance(first) + Sprints(rules).distance(second)
    distances = sorted({*big.outcomes, *small.outcomes})
    verdict = "Spend the pile at once" if big.mean() >= small.mean() else "Split the pile, if you can spare an action"
    return Answer(
        f"{_as_read(rules)}{verdict}. One sprint of {_dice(first + second)} averages {number(big.mean())} spaces, "
        f"against {number(small.mean())} for a sprint of {first} and then one of {second}.",
        {"One big": big.mean(), "Two small": small.mean(), "Big goes further": big.beats(small)},
        [{"Distance": x, "One big sprint": big.at_least(x), "Two small ones": small.at_least(x)} for x in distances],
        Chart("lines", "Distance", ("One big sprint", "Two small ones"), y_title="Chance of at least this far"),
        chances=("Big goes further", "One big sprint", "Two small ones"),
        notice=_over_the_cap(rules, first + second),
    )
