"""Open questions for any prototype: a pool of dice, special cards in a deck, a draw from a bag, and when to stop."""

import ast
import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Any

from designlab.errors import InputError, NotCovered, whole
from designlab.model import Answer, Chart, Method, progress, question
from designlab.model.answer import Row, Threshold
from designlab.odds import Distribution, nth_special
from designlab.odds.dice import MAX_DICE
from designlab.odds.formulas.bags import draw_from, is_sheet
from designlab.odds.formulas.evaluation import by_result, odds_of, odds_with_rerolls
from designlab.odds.formulas.notation import read_dice
from designlab.odds.formulas.readback import condition_in_words, in_words, named_in_words
from designlab.odds.formulas.scores import SUPPLIED, Scorer
from designlab.own_game.rules import Rules
from designlab.own_game.stopping import GoalRace, Stopping, push_your_luck
from designlab.words import listing, number, one_in, ordinal, percent, plural

POOL = ("dice", "sides", "other_dice", "dice_score", "dice_target", "rerolls", "reroll_for")
DECK = ("cards", "special", "wanted", "draws")
BAG = ("bag", "bag_sheet", "blanks", "drawn", "bag_score", "bag_target")
LUCK = ("luck_with", "luck_bust", "luck_gain", "goal", "strikes", "luck_ends", "habit")
SUCCEEDS = "Chance of success"
MAX_RESULTS = 5_000
_SCORING = partial(progress.report, doing="Scoring")
_WOUNDS = "hits = at_least(dice, 4); wounds = at_least((hits)d6, 4); at_most((wounds)d6, 4)"
_RANKS = ", ".join(f"{rank}: 4" for rank in range(2, 15))
_DICE = r"(?i) *\d* *d *([\[{]|(\d+|%|f\b)(?!\w* *:| *=))"
"""How dice start. A bag may start alike, with a kind called d4, but then a colon follows."""
_COLOURS = {"Go on": "#1a9a6c", "Stop": "#d6363c", "It depends": "#d9c21a"}


def _presets(names: tuple[str, ...], changes: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Presets by title. Each gives all the settings in `names` a value, so that nothing is left from the one before."""
    return {title: {name: dict(Rules(**own))[name] for name in names} for title, own in changes.items()}


def _read_back(score: Scorer, rerolls: int = 0) -> str:
    """A sentence that says in plain words what is rolled or drawn, and what the formula makes of it."""
    handful, steps = score.handfuls[SUPPLIED], []
    if handful.is_drawn or any(statistic.source is SUPPLIED for statistic in score.reads):
        verb = f"draw {handful.groups[0].size:,} from" if handful.is_drawn else "roll"
        again = f" with {plural(rerolls, 'reroll')} of any of them" if rerolls else ""
        steps.append(f"{verb} {handful.words}{again}")
    for part, name in score.nicknames.items():
        if part in score.handfuls and part in score.parsed.pools:
            steps.append(f"roll {score.handfuls[part].words} as “{name}”")
        elif part in score.compiled:
            steps.append(f"take {named_in_words(score, part)} as “{name}”")
    if score.parsed.condition:
        steps.append(f"count only the cases in which {condition_in_words(score, score.parsed.condition)}")
    if score.is_test and not isinstance(score.tree, ast.IfExp):
        steps.append(f"check whether {condition_in_words(score)}")
    else:
        steps.append(f"{'call it' if score.results else 'score'} {in_words(score)}")
    sentence = ", and ".join([", ".join(steps[:-1]), steps[-1]]) if steps[1:] else steps[0]
    return f"{sentence[0].upper()}{sentence[1:]}."


def _is_yes_or_no(score: Scorer, result: Distribution) -> bool:
    """Whether the formula is a test, and these odds of it hold only no and yes."""
    return score.is_test and set(result.outcomes) <= {0, 1}


def _scored(opening: str, score: Scorer, result: Distribution, rules: Rules, setting: str) -> Answer:
    """The answer for a formula with these odds, whose headline goes on from the `opening`.

    A score succeeds when it reaches the target in the rule named `setting`, and a test when it holds.
    """
    notice, bars, rows = " ".join(score.notes), Chart("bars", "Result", "Chance"), list[Row]()
    if score.results:
        chances = {name.capitalize(): chance for name, chance in by_result(score, result).items()}
        headline = f"{opening} That gives {listing(f'{name.lower()} {percent(p)}' for name, p in chances.items())}."
        rows += [{"Result": name, "Chance": chance} for name, chance in chances.items()]
        return Answer(headline, chances, rows, bars, chances=("Chance", *chances), notice=notice)
    if _is_yes_or_no(score, result):
        chance = result.chance(1)
        rows += [{"Result": "Yes", "Chance": chance}, {"Result": "No", "Chance": 1 - chance}]
        headline = f"{opening} The chance is {percent(chance)} ({one_in(chance)})."
        metrics = {SUCCEEDS: chance, "Average": chance}
        return Answer(headline, metrics, rows, bars, chances=("Chance", SUCCEEDS), notice=notice)
    if len(result.outcomes) > MAX_RESULTS:
        raise InputError(
            f"This score has {len(result.outcomes):,} different results, and the limit is {MAX_RESULTS:,}. "
            "Group them, for example with // 10."
        )
    target = getattr(rules, setting)
    reaches = f"is {number(target)} or more {percent(result.at_least(target))} of the time"
    if not result.at_least(target):
        reaches = f"never reaches {number(target)}"
    headline = f"{opening} That averages {number(result.mean())}, and {reaches}."
    threshold = Threshold(setting, target, {SUCCEEDS: result.at_least})
    return Answer.of(result, "Score", headline, threshold=threshold, notice=notice)


@question(
    "What will my dice score?",
    uses=POOL,
    main=("dice", "sides", "other_dice", "dice_score", "dice_target", "rerolls"),
    live=("dice",),
    presets=_presets(
        POOL,
        {
            "Best three of four dice": {"dice": 4, "dice_score": "highest(dice, 3)", "dice_target": 15},
            "The better of two d20": {"dice": 2, "sides": 20, "dice_score": "highest(dice)", "dice_target": 15},
            "Hits on 5 or 6": {"dice": 8, "dice_score": "at_least(dice, 5)", "dice_target": 3},
            "Five of a kind in three rolls": {"dice": 5, "dice_score": "largest_set(dice) == 5", "rerolls": 2},
            "A run of four": {"dice": 5, "dice_score": "longest_run(dice) >= 4", "rerolls": 1},
            "Any 1 is a bust": {"dice": 4, "dice_score": "0 if count_of(dice, 1) else sum(dice)"},
            "Mixed dice, best two": {"dice": 1, "other_dice": "d8 + d12", "dice_score": "highest(dice, 2)"},
            "Plus and minus dice": {"dice": 0, "other_dice": "4dF", "dice_target": 2},
            "An exploding die": {"dice": 0, "other_dice": "d6! + 2", "dice_target": 9},
            "Hit, wound and save": {"dice": 10, "dice_score": _WOUNDS, "dice_target": 2},
            "Rolls to the finish": {"dice": 2, "dice_score": "rolls_until(dice, 100)", "dice_target": 16},
            "Three against two, in pairs": {"dice_score": "pairs_won(dice, 2d6)", "dice_target": 2},
            "Faces with pictures": {
                "dice": 0,
                "other_dice": "3d[gold, gold, gem, skull, skull, blank]",
                "dice_score": "0 if skull >= 2 else gold + 3 * gem",
                "dice_target": 3,
            },
            "Miss, hit or critical": {
                "dice": 2,
                "dice_score": "miss if sum(dice) < 7 else hit if sum(dice) < 11 else critical",
            },
        },
    ),
)
def dice_pool(rules: Rules) -> Answer:
    dice = read_dice(rules.other_dice, rules.dice, rules.sides)
    if "dice" in rules.dice_score.lower() or rules.rerolls:
        whole("The number of dice", sum(group.size for group in dice.groups), 1, MAX_DICE)
    score = Scorer(rules.dice_score, dice)
    if not rules.rerolls:
        return _scored(_read_back(score), score, odds_of(score, _SCORING), rules, "dice_target")
    target = rules.dice_target if rules.reroll_for == "target" else None
    result = odds_with_rerolls(score, rules.rerolls, target, _SCORING)
    answer = _scored(_read_back(score, rules.rerolls), score, result, rules, "dice_target")
    goal = "the average score" if target is None else f"the chance of {number(target)} or more, then the average"
    method = Method.solved("the chance of a yes" if _is_yes_or_no(score, result) else goal)
    return replace(answer, method=method, threshold=answer.threshold if target is None else None)


@question(
    "When will my special cards come?",
    uses=DECK,
    main=DECK,
    live=("special",),
    presets=_presets(
        DECK,
        {
            "An ace in a five-card hand": {"draws": 5},
            "Three lands by the tenth card": {"cards": 40, "special": 17, "wanted": 3},
            "The third of four event cards": {"cards": 60, "wanted": 3, "draws": 30},
            "One card that ends the game": {"cards": 30, "special": 1, "draws": 5},
        },
    ),
)
def special_cards(rules: Rules) -> Answer:
    specials = plural(rules.special, "special card")
    if rules.special > rules.cards:
        raise InputError(f"A deck of {plural(rules.cards, 'card')} cannot hold {specials}.")
    if rules.wanted > rules.special:
        raise InputError(f"With {specials} in the deck, there is no {ordinal(rules.wanted)} one to wait for.")
    comes = nth_special(rules.cards, rules.special, rules.wanted)
    return Answer.of(
        comes,
        "Draw",
        f"With {specials} among {rules.cards:,}, the {ordinal(rules.wanted)} comes on draw {number(comes.mean())} "
        f"on average, and within {plural(rules.draws, 'draw')} {percent(comes.at_most(rules.draws))} of the time.",
        metrics={"Early (1 in 10)": comes.quantile(0.1), "Late (1 in 10)": comes.quantile(0.9)},
        threshold=Threshold("draws", rules.draws, {"Comes in time": comes.at_most}),
    )


@question(
    "What will I draw from my bag or deck?",
    uses=BAG,
    main=BAG,
    live=("drawn",),
    presets=_presets(
        BAG,
        {
            "Treasure, unless cursed": {"bag_score": "0 if curse else 3 * gold + silver"},
            "A two-card combo in hand": {
                "bag": "engine: 4, payoff: 3, other: 33",
                "drawn": 7,
                "bag_score": "engine >= 1 and payoff >= 1",
            },
            "Three cubes of one colour": {
                "bag": "red: 8, blue: 8, green: 8, yellow: 8",
                "drawn": 5,
                "bag_score": "largest_set(hand) >= 3",
            },
            "A full house in poker": {
                "bag": _RANKS,
                "drawn": 5,
                "bag_score": "largest_set(hand) == 3 and sets(hand, 2) == 2",
            },
            "Four of a suit, from a sheet": {
                "bag_sheet": "playing-cards.csv",
                "drawn": 5,
                "bag_score": "largest_set(suit) >= 4",
            },
            "A second high heart, given one": {
                "bag_sheet": "playing-cards.csv",
                "drawn": 5,
                "bag_score": "high = count_where(hand, hearts and rank >= 11); high >= 2 given high >= 1",
            },
            "Numbered tiles, added up": {
                "bag": "1: 6, 2: 4, 3: 3, 5: 1",
                "drawn": 3,
                "bag_score": "sum(hand)",
                "bag_target": 7,
            },
        },
    ),
)
def bag_draw(rules: Rules) -> Answer:
    score = Scorer(rules.bag_score, draw_from(rules.bag_sheet or rules.bag, rules.drawn, rules.blanks))
    return _scored(_read_back(score), score, odds_of(score, _SCORING), rules, "bag_target")


@question(
    "When should a player stop?",
    uses=LUCK,
    main=LUCK,
    live=(),
    presets=_presets(
        LUCK,
        {
            "Pig": {},
            "A repeated number busts": {
                "luck_with": ", ".join(f"{n}: {max(n, 1)}" for n in range(13)),
                "luck_bust": "largest_set(hand) >= 2",
                "luck_gain": "sum(hand) + (15 if size(hand) == 7 else 0)",
                "luck_ends": "size(hand) == 7",
                "goal": 0,
            },
            "Gems, until the second snake": {
                "luck_with": "gem: 9, snake: 3",
                "luck_bust": "snake >= 2",
                "luck_gain": "gem",
                "goal": 0,
            },
            "Three skulls and out": {
                "luck_with": "3d[gold, gold, gem, skull, skull, blank]",
                "luck_bust": "skull",
                "luck_gain": "gold + 3 * gem",
                "strikes": 3,
                "goal": 30,
            },
        },
    ),
)
def when_to_stop(rules: Rules) -> Answer:
    """When to stop in the game that these rules describe. If the race to its goal is not covered, one turn still is."""
    rolled = bool(re.match(_DICE, rules.luck_with)) and not is_sheet(rules.luck_with)
    solve = partial(
        push_your_luck,
        roll=rules.luck_with if rolled else "",
        bag="" if rolled else rules.luck_with,
        bust=rules.luck_bust,
        gain=rules.luck_gain,
        ends=rules.luck_ends,
        strikes=rules.strikes,
        habit=rules.habit,
    )
    try:
        solved, left_out = solve(goal=rules.goal), ""
    except NotCovered as reason:
        solved, left_out = solve(), f"This answer is for one turn, and leaves out the score that wins. {reason}"
    cost, race = max(0.0, round(solved.best_turn - solved.habit_turn, 9)), solved.race
    headline = f"{solved.in_words} {_best_rule(solved)}, for an average turn of {number(solved.best_turn)}."
    metrics = {"Best average turn": solved.best_turn, "Busts": solved.busts, "The habit costs": cost}
    if cost:
        headline += f" Always stopping at {solved.habit:,} averages {number(cost)} less."
    if race:
        headline += (
            f" In a race to {rules.goal:,}, follow the chart: always stopping at {solved.habit:,} wins "
            f"{percent(race.habit_wins)} against it."
        )
        metrics |= {"First player wins": race.first_player_wins, "Turns": race.turns, "The habit wins": race.habit_wins}
    step = "Roll" if rolled else "Draw"
    return Answer(
        headline,
        metrics,
        [
            {step: n, "Risk": risk, "Still in": alive, "Average if you always stop here": average}
            for n, (risk, alive, average) in enumerate(solved.steps, 1)
        ],
        _race_chart(race) if race else _turn_chart(solved),
        Method.solved("the average turn, and in the race the chance to win" if race else "the average turn"),
        chances=("Busts", "First player wins", "The habit wins", "Risk", "Still in"),
        assumptions=(
            f"A turn has at least one {step.lower()}" + ("" if rolled else ", and starts with a full bag"),
            *(["Two players take turns, and the first to bank the goal wins at once"] if race else []),
        ),
        notice=" ".join(solved.notes),
    ).noting(left_out)


def _best_rule(solved: Stopping) -> str:
    """The best rule for one turn in words: by points alone if that will do, or else by risk."""
    stops = [(gain, risk) for gain, risk, go in solved.choices if not go]
    goes = [(gain, risk) for gain, risk, go in solved.choices if go]
    if not stops or not goes:
        return "Never stop by choice" if goes else "Stop at the first chance"
    least, most = min(stops)[0], max(goes)[0]
    if most < least:
        return f"Stop at {plural(least, 'point')}"
    limits = {risk: min(g for g, r in stops if r == risk) for risk in sorted({risk for _, risk in stops})}
    if len(limits) <= 3 and all(gain < limits.get(risk, gain + 1) for gain, risk in goes):
        return "Stop " + listing(f"at {gain:,} when the risk is {percent(risk)}" for risk, gain in limits.items())
    guide = "the risk" if len({risk for _, risk in stops + goes}) > 1 else "what has come up"
    return f"Go on below {plural(least, 'point')}, stop above {most:,}, and in between go by {guide}"


def _turn_chart(solved: Stopping) -> Chart:
    """A grid of the best move by the points held and the risk of going on."""
    cells: defaultdict[tuple[int, int], set[bool]] = defaultdict(set)
    last = max((gain for gain, risk, go in solved.choices if go and risk), default=0)
    widest = max(2 * last, sorted({0, *(gain for gain, _, _ in solved.choices)})[:12][-1])
    band = 2 if len({risk for _, risk, _ in solved.choices}) > 12 else 1
    for gain, risk, go in solved.choices:
        if gain <= widest:
            cells[gain, round(risk * 100 / band) * band].add(go)
    rows: list[Row] = [
        {"Points this turn": gain, "Risk of going on (%)": risk, "Best": _move(moves)}
        for (gain, risk), moves in sorted(cells.items() or [((0, 0), {False})])
    ]
    return Chart("heat", "Points this turn", "Risk of going on (%)", "Best", colours=_COLOURS, rows=rows)


def _move(moves: set[bool]) -> str:
    """The label of a cell in the chart, from whether best play goes on in each of the places that it covers."""
    return "It depends" if len(moves) > 1 else "Go on" if True in moves else "Stop"


def _race_chart(race: GoalRace) -> Chart:
    """A grid of the fewest points on which to stop, by both players' scores."""
    scores = range(0, len(race.stop_from), -(-len(race.stop_from) // 10))
    rows: list[Row] = [
        {"Your score": i * race.unit, "Rival's score": j * race.unit, "Stop from": int(race.stop_from[i, j])}
        for i in scores
        for j in scores
    ]
    return Chart("heat", "Your score", "Rival's score", "Stop from", rows=rows)
