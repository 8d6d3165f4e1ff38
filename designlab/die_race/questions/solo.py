"""The question of when to sprint with no rival, for the best average distance."""

from fractions import Fraction
from functools import partial

from designlab.die_race.engine.bombs import check_bombs
from designlab.die_race.questions.adviser import MOVE_COLOURS, BombsDrawn, move_kind
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import ALONE, basic_rules, left_out
from designlab.die_race.solvers.solo import solo_distance, solve_solo
from designlab.errors import InputError, NotCovered
from designlab.model import Answer, Chart, Method, progress, question
from designlab.model.answer import Row
from designlab.words import listing, number, plural

CHART_COLUMNS = 60


@question("Driving alone on plain fuel, when should I sprint?", main=("bombs_drawn", "max_dice", "fuel"))
def solo_chart(rules: Rules, bombs_drawn: BombsDrawn = 0) -> Answer:
    """The basic game is its subject, so it sets the supply cards aside. It refuses any other rule that would matter."""
    if others := left_out(rules.with_changes(supplies=()), ALONE):
        raise NotCovered(
            f"Driving alone is solved only for the basic game, not with {listing(others)}. Ask “best-moves”."
        )
    rules = basic_rules(rules, ALONE)
    check_bombs(rules, bombs_drawn)
    if not rules.fuel:
        raise InputError("With no fuel cards there is never a sprint to decide on.")
    solo, bombs_left = solve_solo(rules), rules.bombs - bombs_drawn
    moves = {
        fuel_left + bombs_left: {
            pile: solo.best_move(fuel_left=fuel_left, bombs_drawn=bombs_drawn, pile=pile)
            for pile in range(1, min(rules.max_dice + 1, rules.fuel - fuel_left) + 1)
        }
        for fuel_left in range(0, rules.fuel + 1, rules.fuel // CHART_COLUMNS + 1)
    }
    least = {cards: next((pile for pile, move in by_pile.items() if move), None) for cards, by_pile in moves.items()}
    cards_by_pile: dict[int, list[int]] = {}
    for cards, pile in least.items():
        if pile:
            cards_by_pile.setdefault(pile, []).append(cards)
    rows: list[Row] = [
        {"Cards left": cards, "Bomb next": Fraction(bombs_left, cards), "Sprint from": least[cards] or "not yet"}
        for cards in reversed(moves)
    ]
    cells: list[Row] = [
        {"Cards left": cards, "Fuel held": pile, "Best move": move_kind(move, pile, rules.max_dice)}
        for cards, by_pile in moves.items()
        for pile, move in by_pile.items()
    ]
    advice = "there is never a sprint worth making"
    if cards_by_pile:
        patience = max(cards_by_pile)
        until = plural(min(cards_by_pile[patience]), "card")
        advice = f"hold out for {patience} fuel until the deck is down to {until}, and then settle for less"
    sizes = range(1, min(rules.max_dice, rules.fuel) + 1)
    habits = dict(zip(sizes, progress.each(partial(solo_distance, rules), sizes, "Driving"), strict=True))
    held = max(habits, key=habits.__getitem__)
    return Answer(
        f"Alone in the basic game, with {plural(bombs_left, 'bomb')} left, {advice}. "
        f"Best play averages {number(solo.distance)} spaces a game; always sprinting at {held} averages "
        f"{number(habits[held])}.",
        {"Average distance": solo.distance, "Best habit": habits[held], "Sprint at": held},
        rows,
        Chart("heat", "Cards left", "Fuel held", series="Best move", colours=MOVE_COLOURS, rows=cells),
        Method.solved("average distance"),
        chances=("Bomb next",),
        strategies=(f"Always sprinting at {listing(habits)} fuel averages {listing(map(number, habits.values()))}",),
    )
