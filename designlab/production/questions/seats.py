"""Questions about a fair start and a clear finish: the seats, the order of play, ties, and the opening draw."""

from fractions import Fraction
from math import comb

from designlab.model import Answer, Chart, question
from designlab.model.answer import Aim, Row
from designlab.model.estimate import gap, highest, verdict
from designlab.odds.draws import every_hand
from designlab.play.box import EVERY_TABLE
from designlab.play.reports import fair_seats
from designlab.play.simulation import Games, Seed
from designlab.play.tally import OfGame
from designlab.production.components import COLOURS, MATERIALS
from designlab.production.conversion import buildable
from designlab.production.engine.measures import opener_wins
from designlab.production.questions.common import Tables, Who, simulated_question
from designlab.production.rules import OPENING_DRAW, Rules
from designlab.words import listing, ordinal, percent, plural, rough_percent

MANY_TIES = 0.1
"""A game needs a tie-breaker if more than this share of its games are tied."""
FELT_GAP = 0.03
"""A gap this near the line is borderline. It is wide enough that the usual games always reach a verdict."""
FAIRNESS = {"over": "unfair", "under": "fair", "borderline": "borderline"}
TIES = {"over": "ties are common: add a tie-breaker", "under": "ties are rare", "borderline": "ties are borderline"}


@simulated_question("Are the seats and the turn order fair, and are ties rare?", main=("bot", "players", "turn_order"))
def production_seats(rules: Rules, bot: Who = EVERY_TABLE, games: Games = 4_000, seed: Seed = 1) -> Answer:
    """Wins by seat, which fixes a player's colour, and by place in the first quarter's order of play."""
    tables, seats = Tables(rules, bot, games, seed), range(rules.players)
    by_seat = {who: {f"the {COLOURS[n]} seat": tally.wins(n) for n in seats} for who, tally in tables.items()}
    by_order = {
        who: {f"going {ordinal(n + 1)}": tally.rate(opener_wins(n)) for n in seats} for who, tally in tables.items()
    }
    ties = {who: tally.rate(OfGame.TIE) for who, tally in tables.items()}
    metrics = {
        "Worst seat gap": highest([gap(list(wins.values())) for wins in by_seat.values()]),
        "Worst turn order gap": highest([gap(list(wins.values())) for wins in by_order.values()]),
        "Worst tie rate": highest(list(ties.values())),
    }
    seating, order = (FAIRNESS.get(verdict(each, rules.fair_gap / 100, FELT_GAP)) for each in [*metrics.values()][:2])
    tying, most_tied = TIES.get(verdict(metrics["Worst tie rate"], MANY_TIES)), max(ties, key=ties.__getitem__)
    who, wins = max([*by_seat.items(), *by_order.items()], key=lambda table: gap(list(table[1].values())))
    best, *_, worst = sorted(wins, key=wins.__getitem__, reverse=True)
    first_seats, first_order = (list(next(iter(each.values())).values()) for each in (by_seat, by_order))
    metrics |= {"First to play wins": first_order[0], "Last to play wins": first_order[-1]}
    metrics |= {"Seat gap": gap(first_seats), "First seat wins": first_seats[0], "Last seat wins": first_seats[-1]}
    metrics |= {"Tie for first": tables.first.rate(OfGame.TIE), **tables.figures("Ties", ties)}
    columns = tuple(who.capitalize() for who in tables)
    return tables.answer(
        f"The widest gap is among {who}: {best} wins {rough_percent(wins[best])}, and {worst} "
        f"{rough_percent(wins[worst])}. Among {most_tied}, {rough_percent(ties[most_tied])} of games are tied.",
        metrics,
        [
            {"Seat": name.capitalize(), **{who.capitalize(): each[who][name] for who in tables}}
            for each in (by_seat, by_order)
            for name in each[who]
        ],
        Chart("bars", "Seat", columns, y_title="Wins", reference=("Fair share", 1 / rules.players)),
        chances=(*metrics, *columns),
        aims={
            "Worst seat gap": Aim("less", "the fairest seats", rules.fair_gap / 100),
            "Worst tie rate": Aim("less", "the fewest ties", MANY_TIES),
        },
        assumptions=(
            f"{fair_seats(rules)}, and so is the first quarter's turn order",
            f"Ties are common if more than {MANY_TIES:.0%} of games are tied",
        ),
    ).deciding(
        f"The seats are {seating}, the turn order is {order}, and {tying}" if seating and order and tying else ""
    )


def opening_draws(rules: Rules) -> dict[tuple[int, ...], Fraction]:
    """The chance of each opening draw, as cubes of each material. It is the same for every seat.

    >>> opening_draws(Rules(players=3))[0, 1, 1, 1]
    Fraction(9, 28)
    """
    hands = sorted(every_hand(rules.opening_bag, OPENING_DRAW), reverse=True)
    return {hand: Fraction(ways, comb(sum(rules.opening_bag), OPENING_DRAW)) for hand, ways in hands}


@question(
    "What does the opening draw give me?",
    uses=("players", "chart", "gizmos_per_colour", "seed_cubes"),
    main=("players", "chart"),
)
def opening_draw(rules: Rules) -> Answer:
    draws = opening_draws(rules)

    def builds(hand: tuple[int, ...]) -> list[int]:
        spare = max(rules.gizmos_per_colour - rules.seed_cubes // len(COLOURS), 0)
        return [min(buildable(recipe.cost, [drawn + 1 for drawn in hand]), spare) for recipe in rules.chart]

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
