"""Three open questions for any prototype: a pool of dice, special cards in a deck, and a draw from a bag."""

from dataclasses import replace
from typing import Any

from designlab.errors import InputError
from designlab.model import Answer, Chart, Method, question
from designlab.model.words import number, one_in, ordinal, percent, plural
from designlab.odds import Distribution, nth_special
from designlab.own_game.bags import hand_score
from designlab.own_game.pools import notation, pool_score
from designlab.own_game.rules import Rules
from designlab.own_game.scores import is_test, showable

POOL = ("dice", "sides", "other_dice", "dice_score", "dice_target", "rerolls", "reroll_for")
DECK = ("cards", "special", "wanted", "draws")
BAG = ("bag", "blanks", "drawn", "bag_score", "bag_target")
SUCCEEDS = "Chance of success"
_RANKS = ", ".join(f"{rank}: 4" for rank in range(2, 15))


def _presets(names: tuple[str, ...], changes: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Each sets all of a panel's settings, so that nothing is left over from the one before."""
    return {title: {name: dict(Rules(**own))[name] for name in names} for title, own in changes.items()}


def _scored(subject: str, text: str, result: Distribution, target: int) -> Answer:
    """A score succeeds when it reaches the target; a yes-or-no formula, when it holds."""
    test = is_test(text, result)
    chance = showable(result).at_least(1 if test else target)
    headline = (
        f"{subject} scores {number(result.mean())} on average, and {number(target)} or more "
        f"{percent(chance)} of the time."
    )
    answer = Answer.of(result, "Score", headline, metrics={SUCCEEDS: chance}, chances=(SUCCEEDS,))
    if not test:
        return answer
    return replace(
        answer,
        headline=f"{subject} gives {text.strip()} with a chance of {percent(chance)} ({one_in(chance)}).",
        rows=[{"Result": "Yes", "Chance": chance}, {"Result": "No", "Chance": 1 - chance}],
        chart=Chart("bars", "Result", "Chance"),
    )


@question(
    "What will my dice score?",
    uses=POOL,
    main=("dice", "sides", "dice_score", "dice_target", "rerolls"),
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
            "Plus and minus dice": {"dice": 0, "other_dice": "4d[-1, 0, 1]", "dice_target": 2},
        },
    ),
)
def dice_pool(rules: Rules) -> Answer:
    target = rules.dice_target if rules.reroll_for == "target" else None
    result = pool_score(rules.pool, rules.dice_score, rules.rerolls, target)
    rerolls = f" with {plural(rules.rerolls, 'reroll')}" if rules.rerolls else ""
    answer = _scored(f"Rolling {notation(rules.pool)}{rerolls}", rules.dice_score, result, rules.dice_target)
    if not rules.rerolls:
        return answer
    goal = "the average score" if target is None else f"the chance of {number(target)} or more, then the average"
    return replace(answer, method=Method.solved("the chance of a yes" if is_test(rules.dice_score, result) else goal))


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
    in_time = comes.at_most(rules.draws)
    return Answer.of(
        comes,
        "Draw",
        f"With {specials} among {rules.cards:,}, the {ordinal(rules.wanted)} comes on draw {number(comes.mean())} "
        f"on average, and within {plural(rules.draws, 'draw')} {percent(in_time)} of the time.",
        metrics={
            "Early (1 in 10)": comes.quantile(0.1),
            "Late (1 in 10)": comes.quantile(0.9),
            "Comes in time": in_time,
        },
        chances=("Comes in time",),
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
                "bag": "engine: 4, payoff: 3",
                "blanks": 33,
                "drawn": 7,
                "bag_score": "engine >= 1 and payoff >= 1",
            },
            "Three cubes of one colour": {
                "bag": "red: 8, blue: 8, green: 8, yellow: 8",
                "blanks": 0,
                "drawn": 5,
                "bag_score": "largest_set(hand) >= 3",
            },
            "A full house in poker": {
                "bag": _RANKS,
                "blanks": 0,
                "drawn": 5,
                "bag_score": "largest_set(hand) == 3 and sets(hand, 2) == 2",
            },
            "Numbered tiles, added up": {
                "bag": "1: 6, 2: 4, 3: 3, 5: 1",
                "blanks": 0,
                "drawn": 3,
                "bag_score": "sum(hand)",
                "bag_target": 7,
            },
        },
    ),
)
def bag_draw(rules: Rules) -> Answer:
    result = hand_score(rules.pieces, rules.blanks, rules.drawn, rules.bag_score)
    kinds = [f"{name}: {count}" for name, count in {**rules.pieces, "other pieces": rules.blanks}.items() if count]
    subject = f"Drawing {rules.drawn:,} from {sum(rules.pieces.values()) + rules.blanks:,} ({', '.join(kinds)})"
    return _scored(subject, rules.bag_score, result, rules.bag_target)


QUESTIONS = (dice_pool, special_cards, bag_draw)
