"""Production for playtesters: the rules, the market's odds and a price tracker."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from pathlib import Path
from statistics import fmean, mean

from designlab.model import Answer, Chart
from designlab.play.reports import simulated
from designlab.play.tally import OfGame, score_of
from designlab.playtests.codes import GameResult
from designlab.production.bots.tycoon import HOLDER
from designlab.production.box import simulate
from designlab.production.components import COLOURS, HUES, MATERIALS
from designlab.production.demand import demand_moves, moves_for, spread_evenly, step_name
from designlab.production.engine.measures import Year
from designlab.production.quarters import bag_shrinks, quarter_end_chance, seed_bags
from designlab.production.rules import Rules
from designlab.share.kit.contents import Aid, Dial, KitContents, KitMaker, Lookup, Section, Verdict, bands, rule_sheet
from designlab.words import number, percent, plural, signed

GAMES = 250
_HERE = Path(__file__).parent


def how_to_play(rules: Rules) -> list[Section]:
    """The rules in the order of play."""
    return rule_sheet(rules, _HERE / "how_to_play.txt", colours=COLOURS, materials=MATERIALS)


def contents(rules: Rules) -> KitContents:
    """The odds of a shipment, and the price tracker with the moves for every way that the colours can rank."""
    ranks = [r for r in combinations_with_replacement(range(7), len(COLOURS)) if len({0, *r}) == r[-1] + 1]
    tables = {
        "colours": [{"name": name, "hue": HUES[name]} for name in COLOURS],
        "moves": {"".join(map(str, r)): dict(zip(r, moves_for(r, rules), strict=True)) for r in ranks},
        "lifts": rules.demand_lifts,
        **{name: getattr(rules, name) for name in ("opening_prices", "build_drop", "lowest_price", "quarters")},
        **{name: getattr(rules, name) for name in ("sell_drop", "dividend")},
        "tie_rule": rules.fields()["tie_break"].setting.show(rules.tie_break),
    }
    tracker = (_HERE / "tracker.js").read_text(encoding="utf-8")
    return KitContents([_demand(rules)], tracker, tables, "Money, $")


def figures(rules: Rules) -> Answer:
    """The length and the closing prices of simulated games, to show testers what a change does."""
    tally = simulate(rules, [HOLDER] * rules.players, games=GAMES).tally
    names = {"Average turns": OfGame.TURNS, "Shipments": Year.SHIPMENTS, "Closing price, $": Year.AVERAGE_PRICE}
    means = {label: tally.mean(name) for label, name in names.items()}
    return simulated(tally, HOLDER, "", means, [], Chart("bars", "", ""))


def judge(rules: Rules, results: Sequence[GameResult]) -> str:
    """The testers' final money beside that of bots, in sentences. With a shuffled turn order, seats are no guide."""
    sentences = []
    for players in sorted({len(result.scores) for result in results if result.scores[1:]}):
        money = [fmean(result.scores) for result in results if len(result.scores) == players]
        bots = simulate(rules.with_changes(players=players), [HOLDER] * players, GAMES).tally.distribution(score_of(0))
        sentences.append(
            f"In {plural(len(money), 'game')} for {players}, a player ended with ${number(fmean(money))} on average. "
            f"In {GAMES} simulated games a buy-and-hold bot averages ${number(bots.mean())}, and ends with "
            f"${bots.quantile(0.05)} to ${bots.quantile(0.95)} nine times in ten."
        )
    if minutes := [result.minutes for result in results if result.minutes]:
        sentences.append(f"A game took {plural(fmean(minutes), 'minute')} on average.")
    return " ".join(sentences) or "No final money was sent, so there is nothing to set against the odds."


def _demand(rules: Rules) -> Lookup:
    """How far a shipment will move one colour, by its size and what the bag then holds."""
    least, usual = rules.least_shipment, rules.seed_cubes + rules.least_shipment
    mine_most, others_most = (15, usual + 10) if bag_shrinks(rules) else (rules.gizmos_per_colour * n for n in (1, 5))
    others_bands = bands(max(0, usual - 29), max(others_most, usual), 40)
    dials = (
        Dial("shipment", "Gizmos shipped", bands(least, least + 5, 6)),
        Dial("mine", "Of this colour in the bag, with the shipment", bands(0, mine_most, 16)),
        Dial("others", "Of all other colours, with the shipment", others_bands),
    )
    answers = {}
    for key in product(*(dial.bands for dial in dials)):
        shipment, mine, others = (band[len(band) // 2] for band in key)
        if (before := mine + others - shipment) >= 0:
            bag = {"blue": mine, **spread_evenly(others, COLOURS[1:])}
            moves = demand_moves(rules, bag, shipment + rules.extra_draw)
            odds = " · ".join(f"{signed(step)}:\N{NBSP}{percent(p)}" for step, p in moves["blue"].items()[::-1])
            answers[key] = [Verdict(f"{signed(moves['blue'].mean())} on average", odds, stress=True)]
            if rules.quarter_cubes:
                answers[key].append(Verdict(percent(quarter_end_chance(rules, before, shipment)), "to end the quarter"))
    middle = "" if all(len(band) == 1 for dial in dials for band in dial.bands) else " for the middle of each range"
    method = f"Exact{middle}, if the other colours are as even as they can be."
    return Lookup("demand", "What will this shipment do?", dials, answers, method)


def player_aid(rules: Rules) -> Aid:
    """One page with the odds of the game's first shipment."""
    steps = sorted(set(rules.demand_steps), reverse=True)
    shipment, table = rules.least_shipment, [["Of that colour", *map(step_name, steps)]]
    for mine in range(shipment + 1):
        shipped = {"blue": mine, **spread_evenly(shipment - mine, COLOURS[1:])}
        bags = [{c: min(n + shipped[c], rules.gizmos_per_colour) for c, n in bag.items()} for bag in seed_bags(rules)]
        moves = [demand_moves(rules, bag)["blue"] for bag in bags]
        table.append([str(mine), *(percent(mean(move.chance(step) for move in moves)) for step in steps)])
    text = f"In the game's first shipment, of {plural(shipment, 'gizmo')}. Exact, if the rest of it is split evenly."
    assumed = "; ".join(rules.assumptions(("ranking", "quarter_cube", "demand_lifts", "chart", "starting_prices")))
    sections = [Section("How far will demand move a colour?", text, table), _price_moves(rules)]
    return Aid(f"{rules.title}: player aid", f"A game by {rules.designer}.", sections, f"Assumed: {assumed}.")


def _price_moves(rules: Rules) -> Section:
    """Everything that moves a price or pays on a share, as a list."""
    ranks = ("most", "second", "third", "any other", "not drawn")
    steps = ", ".join(f"{rank} {signed(step)}" for rank, step in zip(ranks, rules.demand_steps, strict=True))
    extra = f" and {rules.extra_draw} more" if rules.extra_draw else ""
    lifted = "potential, and its price follows" if rules.demand_lifts == "potential" else "price"
    points = {
        f"A build lowers that colour's potential by {rules.build_drop}.": rules.build_drop,
        f"A sale lowers that colour's price and potential by {rules.sell_drop}, once it is paid.": rules.sell_drop,
        f"A shipment draws as many cubes as it put in{extra}. Demand moves each colour's {lifted}: {steps}.": True,
        f"Each share of a colour whose price rose in the shipment pays ${rules.dividend}.": rules.dividend,
        "Drawn gizmos go back into the bag.": rules.drawn_gizmos == "bag",
    }
    return Section("What moves a price?", points=[point for point, applies in points.items() if applies])


MAKER = KitMaker(how_to_play, contents, player_aid, figures, judge)
