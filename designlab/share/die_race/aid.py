"""The player aid: a rule of thumb, a sprint table, and the bomb risk by cards left."""

from fractions import Fraction

from designlab.die_race.bots.thumb import tip
from designlab.die_race.engine.bombs import could_be_left, deck_size
from designlab.die_race.engine.setup import setup_for
from designlab.die_race.engine.sprints import sprint_distance
from designlab.die_race.rules import TIE_BREAKS, Rules
from designlab.errors import InputError
from designlab.odds.formulas.readback import in_words
from designlab.share.kit.contents import Aid, Section, bands, span
from designlab.words import listing, number, ordinal, percent, plural

MOST_ROWS = 72
AFFECTED_BY = ("fuel", "max_dice", "least_sprint", "after_bomb", "past_the_end", "roll_fuel", "supplies")


def player_aid(rules: Rules) -> Aid:
    """One page for the table, which names the rules that were changed or assumed."""
    changes = "; ".join(map(str, rules.differences(Rules())))
    small_print = f"The tables are exact, then rounded. Assumed: {'; '.join(rules.assumptions(AFFECTED_BY))}."
    return Aid(
        f"{rules.title}: player aid",
        f"A game by {rules.designer}. The deck has {plural(rules.cards, 'card')}, with {plural(rules.bombs, 'bomb')}; "
        f"the {ordinal(rules.ending_bomb)} bomb ends the race. In a tie for first, {TIE_BREAKS[rules.tie_break]}.",
        [_rule_of_thumb(rules), _sprints(rules), _risk(rules)],
        small_print + (f" Changed rules: {changes}." if changes else ""),
    )


def score_in_words(rules: Rules) -> str:
    """The formula for a sprint's distance, as a player would read it."""
    return in_words(rules.scoring.formula).replace(" times ", " × ")


def bombs_left(rules: Rules) -> range:
    """The numbers of bombs that the deck can hold while the race goes on, most first."""
    return range(rules.bombs, rules.bombs - rules.ending_bomb, -1)


def bomb_risk(rules: Rules, bombs: int, band: range) -> str:
    """The chance of a bomb on top of a deck of any of these sizes; empty where no game has such a deck."""
    tops = [(cards, bombs) for cards in band if 0 <= cards - bombs <= rules.cards - rules.bombs]
    if rules.bomb_spacing == "one_per_pile":
        tops = [setup_for(rules).top_stack(*each) for each in tops if could_be_left(rules, *each)]
    chances = sorted(Fraction(held, cards) for cards, held in tops if cards >= held)
    return "–".join(dict.fromkeys(map(percent, chances[:1] + chances[-1:])))


def deck_sizes(rules: Rules) -> list[range]:
    """The sizes that the deck can have, largest first, in as many runs as fit on a page."""
    most = rules.cards if "return_scrap" in rules.verbs else deck_size(rules)
    return bands(bombs_left(rules)[-1], most, MOST_ROWS)[::-1]


def _rule_of_thumb(rules: Rules) -> Section:
    try:
        return Section("Rule of thumb", tip(rules))
    except InputError as refusal:
        return Section("Rule of thumb", f"None can be worked out for these rules. {refusal}")


def _sprints(rules: Rules) -> Section:
    """The aid's table of how far each number of dice goes."""
    table = [["Dice", "Average", "Per fuel", "Unlucky", "Typical", "Lucky"]]
    for dice in range(1, rules.max_dice + 1):
        distance = sprint_distance(rules, dice)
        rolls = (number(distance.quantile(q)) for q in (0.1, 0.5, 0.9))
        table.append([str(dice), number(distance.mean()), number(distance.mean() / dice), *rolls])
    best = ", for the best value showing" if rules.scoring.sees_sets else ""
    wild = f", with any {listing(rules.wild_faces, 'or')} wild" if rules.wild_faces else ""
    apart = ", before house rules and cards" if rules.house_rules else ""
    return Section(
        "How far will I go?",
        f"A sprint scores {score_in_words(rules)}{best}{wild}{apart}. "
        "About one sprint in ten is as bad as Unlucky, and one in ten as good as Lucky.",
        table,
    )


def _risk(rules: Rules) -> Section:
    """The aid's table of the chance of a bomb, by the cards and bombs left."""
    left = bombs_left(rules)
    table = [["Cards left", *(f"{plural(bombs, 'bomb')} left" for bombs in left)]]
    table += [[span(band), *(bomb_risk(rules, bombs, band) or "–" for bombs in left)] for band in deck_sizes(rules)]
    stacked = " This holds until scrap is shuffled back in." if rules.bomb_spacing == "one_per_pile" else ""
    return Section(
        "Will the next card be a bomb?",
        f"With {plural(left[-1], 'bomb')} left in the deck, the next one ends the race.{stacked}",
        table,
    )
