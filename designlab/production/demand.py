"""Market demand under some rules: the moves of one draw, their odds, and the odds of a tie."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb

from designlab import odds
from designlab.errors import unknown
from designlab.odds import Distribution
from designlab.odds.market_demand import DrawCounts, checked_draw, groups_of
from designlab.production.components import COLOURS
from designlab.production.rules import Rules

Bag = Mapping[str, int]


def moves_for(drawn: Sequence[int], rules: Rules) -> list[int]:
    """The steps that each colour moves, for one draw of so many of each.

    >>> moves_for([5, 5, 4, 2, 1, 0], Rules()), moves_for([5, 5, 4, 2, 1, 0], Rules(ranking="competition"))
    ([3, 3, 2, 1, 1, 0], [3, 3, 1, 1, 1, 0])
    """
    ranked, steps = sorted(set(drawn) if rules.ranking == "dense" else drawn, reverse=True), rules.demand_steps
    return [steps[min(ranked.index(count), 3) if count else 4] for count in drawn]


def demand_moves(
    rules: Rules, bag: Bag | None = None, draw: int | None = None, quarter_cubes: int | None = None
) -> dict[str, Distribution]:
    """The steps that demand moves each colour that `bag` names. The bag holds the shipment already.

    What is left out is as at the first shipment of a game: the seed cubes and the least shipment, spread evenly
    over the colours; that shipment's draw; and one quarter cube, if the rules have it.

    >>> demand_moves(Rules(), {"blue": 2, "red": 1}, draw=2, quarter_cubes=0)["red"].items()
    [(0, Fraction(1, 3)), (3, Fraction(2, 3))]
    """
    Rules.require(rules)
    return odds.demand(
        *_with_defaults(rules, bag, draw, quarter_cubes), steps=rules.demand_steps, ranking=rules.ranking
    )


def shared_ranks(rules: Rules, bag: Bag, draw: int, cubes: int | None = None) -> dict[tuple[int, int, bool], Fraction]:
    """The chance of each (colours on the highest count, colours on the next highest, whether any other is drawn).

    A count of 0 has no rank. The bag holds so many quarter `cubes`, or else as many as the rules put in.
    """
    sizes, draw, neutral = checked_draw(*_with_defaults(rules, bag, draw, cubes))
    draws = DrawCounts(tuple(filter(None, sizes)), neutral, draw)
    ways: Counter[tuple[int, int, bool]] = Counter({(0, 0, False): comb(neutral, draw)})
    for cap in draws.rising_caps():
        count = cap + 1
        for level in groups_of(draws.everyone, min(draw // count, len(COLOURS))):
            size, others, on_level = level.bit_count(), draws.everyone ^ level, draws.exactly[count][level]
            left = draw - count * size
            ways[size, 0, False] += on_level * comb(neutral, left)
            for leaders in groups_of(others):
                alone = draws.led_by(leaders, 0, left, count)
                with_others = draws.led_by(leaders, others ^ leaders, left, count) - alone
                ways[leaders.bit_count(), size, False] += on_level * alone
                ways[leaders.bit_count(), size, True] += on_level * with_others
    return {ranks: Fraction(weight, draws.total) for ranks, weight in sorted(ways.items()) if weight}


def price_change(rules: Rules, move: Distribution, builds: int) -> Distribution:
    """How blue's price changes at a game's first shipment, after so many builds of blue and this move of demand."""
    start, drop = rules.opening_prices[0], builds * rules.build_drop * (rules.demand_lifts == "potential")
    return move.map(lambda step: max(max(start - drop, rules.lowest_price) + step, rules.lowest_price) - start)


def share_gain(rules: Rules, change: Distribution) -> Fraction:
    """What a share gains on average from this change in its price, with any dividend that a rise pays."""
    return change.mean() + rules.dividend * change.more_than(0)


def step_name(step: int) -> str:
    """A move of demand as a heading: "Up 3", "Stays" or "Down 1"."""
    return f"{'Up' if step > 0 else 'Down'} {abs(step)}" if step else "Stays"


def spread_evenly(cubes: int, colours: Sequence[str] = COLOURS) -> dict[str, int]:
    """So many cubes shared among these colours. Any odd cubes go to the first colours."""
    each, odd = divmod(cubes, len(colours))
    return {colour: each + (place < odd) for place, colour in enumerate(colours)}


def _with_defaults(rules: Rules, bag: Bag | None, draw: int | None, cubes: int | None) -> tuple[Bag, int, int]:
    """(the bag, the draw, the quarter cubes that can take up a draw), as at a first shipment where not given."""
    bag = spread_evenly(rules.seed_cubes + rules.least_shipment) if bag is None else bag
    draw = rules.least_shipment + rules.extra_draw if draw is None else draw
    _, draw, cubes = checked_draw(bag, draw, rules.quarter_cubes if cubes is None else cubes)
    for colour in bag:
        if colour not in COLOURS:
            raise unknown("colour", str(colour), COLOURS)
    return bag, draw, cubes if rules.quarter_cube == "takes_a_draw" else 0
