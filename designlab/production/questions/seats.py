"""Questions about a fair start: the seats, the first turn and the opening draw."""

from dataclasses import replace
from fractions import Fraction

from designlab.model import Answer, Chart, question
from designlab.model.answer import Row
from designlab.model.estimate import difference
from designlab.play.reports import noise, seat_balance
from designlab.play.simulation import Games, Seed, run
from designlab.production.box import BOX
from designlab.production.components import COLOURS, HUES, MATERIALS
from designlab.production.conversion import buildable
from designlab.production.engine.measures import opener_wins
from designlab.production.opening import opening_draws
from designlab.production.questions.common import DEFAULT_BOT, EverySeat, table_of
from designlab.production.rules import Rules
from designlab.words import listing, ordinal, percent, plural


@question("Does any seat, or the first turn, have the edge?", main=("bot", "players", "turn_order"))
def production_seats(rules: Rules, bot: EverySeat = DEFAULT_BOT, games: Games = 500, seed: Seed = 1) -> Answer:
    """Wins by seat, which fixes a player's colour, and by place in the first quarter's order of play."""
    answer, tally = seat_balance(BOX, rules, BOX.bots[bot], games, seed), run(table_of(bot, rules), games, seed)
    screens = {f"Player {seat + 1} ({colour})": HUES[colour] for seat, colour in enumerate(COLOURS[: rules.players])}
    by_place = [tally.rate(opener_wins(place)) for place in range(rules.players)]
    rows: list[Row] = [{**row, "Seat": screen} for row, screen in zip(answer.rows, screens, strict=True)]
    rows += [{"Seat": f"Whoever plays {ordinal(place)}", "Wins": wins} for place, wins in enumerate(by_place, 1)]
    metrics = {"First to play wins": by_place[0], "Last to play wins": by_place[-1]}
    best, *_, worst = sorted(range(rules.players), key=lambda place: -by_place[place])
    order = (
        f"By order of play, going {ordinal(best + 1)} wins {percent(by_place[best])}, and {ordinal(worst + 1)} "
        f"{percent(by_place[worst])}{noise(difference(by_place[best], by_place[worst]))}."
    )
    return replace(
        answer,
        headline=answer.headline if rules.turn_order == "seats" else f"{answer.headline} {order}",
        metrics={**answer.metrics, **metrics},
        rows=rows,
        chart=replace(answer.chart, colours={str(row["Seat"]): "#9a9a9a" for row in rows} | screens),
        chances=(*answer.chances, *metrics),
    )


@question("What does the opening draw give me?", uses=("players", "chart"), main=("players", "chart"))
def opening_draw(rules: Rules) -> Answer:
    draws = opening_draws(rules)

    def builds(hand: tuple[int, ...]) -> list[int]:
        return [buildable(recipe.cost, [drawn + 1 for drawn in hand]) for recipe in rules.chart]

    def row(hand: tuple[int, ...]) -> Row:
        most = max(builds(hand))
        best = [colour for colour, count in zip(COLOURS, builds(hand), strict=True) if count == most]
        return {
            "Draw": ", ".join(f"{n} {material}" for material, n in zip(MATERIALS, hand, strict=True) if n),
            "Chance": draws[hand],
            "Biggest build": most,
            "Of": "none" if not most else "any colour" if len(best) == len(COLOURS) else listing(best, "or"),
        }

    alike = {n: sum((p for hand, p in draws.items() if max(hand) == n), Fraction(0)) for n in (1, 2, 3)}
    shapes = {"One of each": alike[1], "A pair": alike[2], "Three alike": alike[3]}
    biggest = sum((p * max(builds(hand)) for hand, p in draws.items()), Fraction(0))
    return Answer(
        f"Expect your opening materials to build {plural(biggest, 'gizmo')} on average. With {rules.players} "
        f"players, you draw one of each material {percent(alike[1])} of the time and three alike {percent(alike[3])}.",
        {**shapes, "Biggest build": biggest},
        [row(hand) for hand in sorted(draws, key=max)],
        Chart("bars", "Draw", "Chance"),
        chances=("Chance", *shapes),
    )
