"""The player aid: a sprint table, the bomb risk by cards left, and a rule of thumb."""

from fractions import Fraction

from designlab.die_race.rules import Rules
from designlab.die_race.sprints import sprint_distance
from designlab.die_race.thumb import tip
from designlab.errors import InputError
from designlab.model.aid import Aid, AidSection
from designlab.model.words import number, ordinal, percent, plural

MOST_ROWS = 10
MOST_COLUMNS = 5
AFFECTED_BY = ("fuel", "max_dice", "least_sprint", "after_bomb", "past_the_end", "roll_fuel", "supplies")


def player_aid(rules: Rules) -> Aid:
    changes = [f"{rule}: {now} (usually {usual})" for rule, usual, now in rules.differences(Rules())]
    small_print = f"The tables are exact, then rounded. Assumed: {'; '.join(rules.assumptions(AFFECTED_BY))}."
    return Aid(
        f"{rules.title}: player aid",
        f"A game by {rules.designer}. The deck has {plural(rules.cards, 'card')}, with {plural(rules.bombs, 'bomb')}; "
        f"the {ordinal(rules.ending_bomb)} bomb ends the race.",
        [_rule_of_thumb(rules), _sprints(rules), _risk(rules)],
        small_print + (f" Changed rules: {'; '.join(changes)}." if changes else ""),
    )


def _spread(first: int, last: int, most: int) -> list[int]:
    """Up to `most` numbers, evenly spaced from first to last."""
    return list(dict.fromkeys(first + round((last - first) * step / (most - 1)) for step in range(most)))


def _rule_of_thumb(rules: Rules) -> AidSection:
    try:
        found = tip(rules)
    except InputError as refusal:
        return AidSection("Rule of thumb", f"None can be worked out for these rules. {refusal}")
    return AidSection("Rule of thumb", f"{found.rule} {found.basis}")


def _sprints(rules: Rules) -> AidSection:
    table = [["Dice", "Average", "Per fuel", "Unlucky", "Typical", "Lucky"]]
    for dice in _spread(1, rules.max_dice, MOST_ROWS):
        distance = sprint_distance(rules, dice)
        rolls = (number(distance.quantile(q)) for q in (0.1, 0.5, 0.9))
        table.append([str(dice), number(distance.mean()), number(distance.mean() / dice), *rolls])
    return AidSection(
        "How far will I go?",
        f"A sprint scores {rules.score.replace(' * ', ' × ')}, for the best value showing. "
        "About one sprint in ten is as bad as Unlucky, and one in ten as good as Lucky.",
        table,
    )


def _risk(rules: Rules) -> AidSection:
    bombs_left = _spread(rules.bombs, rules.bombs - rules.ending_bomb + 1, MOST_COLUMNS)
    step = 5 * -(-rules.cards // (5 * (MOST_ROWS + 2))) if rules.cards > 15 else 1
    table = [["Cards left", *(f"{plural(bombs, 'bomb')} left" for bombs in bombs_left)]]
    for cards in dict.fromkeys([rules.cards, *range(rules.cards // step * step, 0, -step)]):
        possible = range(cards - (rules.cards - rules.bombs), cards + 1)
        table.append([str(cards), *(percent(Fraction(b, cards)) if b in possible else "–" for b in bombs_left)])
    return AidSection(
        "Will the next card be a bomb?",
        f"With {plural(bombs_left[-1], 'bomb')} left in the deck, the next one ends the race.",
        table,
    )
