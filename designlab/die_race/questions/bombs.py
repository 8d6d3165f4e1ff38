"""Questions about when the bombs come."""

from typing import Annotated

from designlab.die_race.engine.bombs import (
    bomb_draw,
    check_bombs,
    close_bombs,
    could_be_left,
    deck_size,
    draws_to,
    gap,
    piles,
)
from designlab.die_race.rules import MAX_BOMBS, Rules
from designlab.errors import InputError, NotCovered
from designlab.model import Answer, Chart, Setting, question
from designlab.model.answer import Row, Threshold
from designlab.odds.draws import MAX_PIECES
from designlab.words import listing, number, one_in, ordinal, percent, plural

DECK = ("fuel", "bombs", "ending_bomb", "supplies", "bomb_spacing", "starting_fuel", "past_the_end")
MOST_CURVES = 8


def _deck_left_alone(rules: Rules) -> tuple[str, ...]:
    """The assumption that nobody returns scrap, if these rules would let them."""
    return ("Nobody returns scrap to the deck",) if "return_scrap" in rules.verbs else ()


def _unless(rules: Rules) -> str:
    """The same, to end a headline with."""
    return " That is if nobody returns scrap." if _deck_left_alone(rules) else ""


def _must_end_on_a_bomb(rules: Rules) -> None:
    if rules.past_the_end == "first_wins":
        raise NotCovered(
            "Here the first to the last space wins, so a game may end before its bombs come, and this cannot be "
            "counted from the deck alone. Ask “race-turns”, which plays the games.",
            setting="past_the_end",
        )


def _some_way_in(rules: Rules, _given: object) -> dict[str, int]:
    """The usual position for `bomb_risk`, or the start of the game under rules that never come to it."""
    cards, bombs = deck_size(rules) - 12, rules.bombs - 1
    return {} if rules.ending_bomb > 1 and could_be_left(rules, cards, bombs) else {"drawn": 0, "bombs_drawn": 0}


@question("When does each bomb come?", uses=DECK, main=("fuel", "bombs"), live=("fuel",))
def bomb_timing(rules: Rules) -> Answer:
    spread_out = {1 + (rules.bombs - 1) * step // (MOST_CURVES - 1) for step in range(MOST_CURVES)}
    draws = {f"Bomb {bomb}": bomb_draw(rules, bomb) for bomb in sorted(spread_out | {rules.ending_bomb})}
    first, ending = draws["Bomb 1"].mean(), draws[f"Bomb {rules.ending_bomb}"].mean()
    opening = f"the first bomb around draw {number(first)}, and " if rules.ending_bomb > 1 else ""
    return Answer(
        f"In a deck of {plural(deck_size(rules), 'card')}, expect {opening}the {ordinal(rules.ending_bomb)} bomb, "
        f"which ends the game, around draw {number(ending)}.",
        {"First bomb, average draw": first, "Ending bomb, average draw": ending},
        [{"Draw": n, **{bomb: when.chance(n) for bomb, when in draws.items()}} for n in range(1, deck_size(rules) + 1)],
        Chart("lines", "Draw", tuple(draws), y_title="Chance of coming on this draw"),
        chances=tuple(draws),
        assumptions=_deck_left_alone(rules),
        notice=f"{len(draws)} of the {rules.bombs} bombs are shown." if len(draws) < rules.bombs else "",
    )


@question(
    "How many draws does a game last?",
    uses=DECK,
    main=("fuel", "bombs", "ending_bomb", "draws"),
    live=("fuel", "ending_bomb"),
)
def game_draws(
    rules: Rules,
    draws: Annotated[int, Setting("Draws to check", limits=(1, MAX_PIECES), slider=(1, 60))] = 20,
) -> Answer:
    _must_end_on_a_bomb(rules)
    length = bomb_draw(rules, rules.ending_bomb)
    checks = {"Lasts at least that long": length.at_least, "Over within that many": length.at_most}
    return Answer.of(
        length,
        "Draws",
        f"A game lasts {plural(length.mean(), 'draw')} on average; {percent(length.at_most(draws))} of games are "
        f"over within {plural(draws, 'draw')}.{_unless(rules)}",
        threshold=Threshold("draws", draws, checks),
        assumptions=_deck_left_alone(rules),
    )


@question("How long is the calm between bombs?", uses=DECK, main=("within", "fuel", "bombs"), live=("within", "bombs"))
def bomb_gaps(
    rules: Rules,
    within: Annotated[
        int, Setting("Too soon is within", "In draws; 1 is back to back.", limits=(1, MAX_PIECES), slider=(1, 6))
    ] = 1,
) -> Answer:
    _must_end_on_a_bomb(rules)
    calm, somewhere = gap(rules), close_bombs(rules, within)
    close = "back to back" if within == 1 else f"within {within} draws of each other"
    return Answer.of(
        calm,
        "Draws to the next bomb",
        f"The next bomb comes {plural(calm.mean(), 'draw')} after the last on average, and {percent(somewhere)} of "
        f"games see two bombs {close}.{_unless(rules)}",
        metrics={"Next bomb comes too soon": calm.at_most(within), "Games where one does": somewhere},
        chances=("Next bomb comes too soon", "Games where one does"),
        assumptions=_deck_left_alone(rules),
    )


@question("How risky is my next draw?", uses=DECK, live=("drawn", "bombs_drawn"), defaults=_some_way_in)
def bomb_risk(
    rules: Rules,
    drawn: Annotated[int, Setting("Cards drawn so far", limits=(0, MAX_PIECES), slider=(0, 40), step=2)] = 12,
    bombs_drawn: Annotated[int, Setting("Bombs among them", limits=(0, MAX_BOMBS), slider=(0, 2))] = 1,
    more: Annotated[int, Setting("Draws to come", limits=(1, MAX_PIECES), slider=(1, 20))] = 4,
) -> Answer:
    cards, bombs = deck_size(rules) - drawn, rules.bombs - bombs_drawn
    check_bombs(rules, bombs_drawn)
    if bombs_drawn > drawn:
        raise InputError(f"{plural(bombs_drawn, 'bomb')} cannot be among {plural(drawn, 'card')} drawn.")
    if cards < bombs:
        most = deck_size(rules) - bombs
        raise InputError(f"With {plural(bombs, 'bomb')} still in the deck, at most {most} cards have been drawn.")
    following, ending = (draws_to(rules, bomb, drawn, bombs_drawn) for bomb in (bombs_drawn + 1, rules.ending_bomb))
    over = "The ending bomb" if rules.past_the_end == "first_wins" else "Game over"
    metrics = {
        "Bomb on the next draw": following.chance(1),
        "Bomb in the draws to come": following.at_most(more),
        f"{over} in them": ending.at_most(more),
    }
    draws = range(1, min(cards, max(more, 20)) + 1)
    return Answer(
        f"Your next draw is a bomb {percent(following.chance(1))} of the time ({one_in(following.chance(1))}), with "
        f"{plural(bombs, 'bomb')} left in {plural(cards, 'card')}. Over {plural(more, 'draw')}, the risk is "
        f"{percent(following.at_most(more))}.",
        metrics,
        [{"More draws": n, "A bomb": following.at_most(n), over: ending.at_most(n)} for n in draws],
        Chart("lines", "More draws", ("A bomb", over), y_title="Chance by then"),
        chances=(*metrics, "A bomb", over),
        assumptions=_deck_left_alone(rules),
    )


@question(
    "Shuffle the bombs in, or put one in each part of the deck?",
    uses=[n for n in DECK if n != "bomb_spacing"],
    main=("fuel", "bombs", "ending_bomb"),
)
def stacked_deck(rules: Rules) -> Answer:
    _must_end_on_a_bomb(rules)
    shuffled, stacked = (
        bomb_draw(rules.with_changes(bomb_spacing=way), rules.ending_bomb) for way in ("shuffled", "one_per_pile")
    )
    rows: list[Row] = [
        {"Draws": n, "Shuffled": shuffled.chance(n), "Stacked": stacked.chance(n)} for n in shuffled.outcomes
    ]
    first, last = stacked.outcomes[0], stacked.outcomes[-1]
    verdict = (
        "For a steadier length, put one bomb in each part of the deck"
        if stacked.spread() < shuffled.spread()
        else "Shuffle the bombs in"
    )
    outside = 1 - shuffled.at_least(first) + shuffled.more_than(last)
    return Answer(
        f"{verdict}. A stacked deck always ends the game between draws {first} and {last}. A shuffled one misses that "
        f"range {percent(outside)} of the time.",
        {
            "Shuffled, average": shuffled.mean(),
            "Stacked, average": stacked.mean(),
            "Shuffled, spread": shuffled.spread(),
            "Stacked, spread": stacked.spread(),
        },
        rows,
        Chart("lines", "Draws", ("Shuffled", "Stacked"), y_title="Chance that the game ends here"),
        chances=("Shuffled", "Stacked"),
        assumptions=(f"Stacked in piles of {listing(piles(rules))}, from the top", *_deck_left_alone(rules)),
    )
