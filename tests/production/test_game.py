import gzip
import json
import zlib
from pathlib import Path
from random import Random

import pytest

from designlab import InputError
from designlab.play.match import design_measures
from designlab.production import Rules
from designlab.production.bots.tycoon import HOLDER, SABOTEUR, TRADER
from designlab.production.box import BOX
from designlab.production.components import MARKET, RAW_MATERIALS
from designlab.production.engine import state as s
from designlab.production.engine import turns
from designlab.production.engine.actions import Action
from designlab.production.engine.game import Production
from designlab.production.engine.measures import common_measures
from designlab.production.engine.view import Truck
from tests.play.conformance import check_random_play
from tests.production.twins import some_plans

RECORDED = json.loads(gzip.decompress(Path(__file__).with_name("recorded_games.json.gz").read_bytes()))
"""Games of an independent engine in plain Python: each piece drawn, each choice, and checksums of menus and the log."""
BLUE, GREEN, ORANGE = 0, 1, 5
BROWN, BLACK, WHITE, TAN = range(4)
SHORT = {"quarters": 2, "least_shipment": 3, "seed_cubes": 8, "fixed_rounds": 8, "turn_limit": 60}


def every_option():
    """Each other choice of each menu, and both limits of each number."""
    for name, field in Rules.fields().items():
        values = field.options() if field.kind == "choice" else field.setting.limits if field.kind == "whole" else ()
        yield from ({name: value} for value in values if value != getattr(Rules(), name))


@pytest.mark.parametrize("option", list(every_option()), ids=str)
def test_random_play_under_every_option(option):
    room = {"least_timers": 1, "most_timers": 12} if "timers" in str(option) else {}
    prices = {"starting_prices": 1_000} if "lowest_price" in option else {}
    rules = Rules(**{**SHORT, **room, **prices, **option})
    check_random_play(BOX, rules, len(str(option)), some_plans(rules.players, str(option)))


@pytest.mark.parametrize("players", [2, 5])
def test_random_play_of_a_whole_game(players):
    game = check_random_play(BOX, Rules(players=players), players, [TRADER, SABOTEUR, HOLDER, TRADER, TRADER])
    assert (game.view(0).quarter, game.stalled) == (4, False)
    assert sorted(game.components().values()) == [25] * 6 + [30] * 7 + [50] * 4


@pytest.mark.parametrize("recorded", RECORDED, ids=lambda recorded: " ".join(recorded["rules"]))
def test_a_recorded_game_replays(recorded):
    game, moves, menus = Production(Rules(**recorded["rules"]), 0, iter(recorded["luck"])), iter(recorded["moves"]), 0
    game.log = []
    while actions := game.legal_actions():
        if len(actions) > 1:
            menus = zlib.crc32(f"{game.current_player}{[tuple(action) for action in actions]}".encode(), menus)
        game.apply(actions[next(moves) if len(actions) > 1 else 0])
    assert (menus, zlib.crc32("\n".join(game.log).encode())) == (recorded["menus"], recorded["log"])
    assert list(map(list, game.standings)) == recorded["standings"]
    measures = design_measures(game) | game.measures()
    assert {name: measures[name] for name in recorded["measures"]} == pytest.approx(recorded["measures"])
    assert {n: c.item() for n, c in common_measures(game.rules, game.positions.games).items()} == design_measures(game)


def start(area=s.IN_RAW_MATERIALS, **changes):
    """A game in seat order, with everyone in this area."""
    game = Production(Rules(turn_order="seats", **changes), Random(1))
    game.state.areas[: game.rules.players] = area
    return offering(game)


def offering(game):
    """The game, with its menu brought up to date after pieces were moved by hand."""
    game.state.pile_size = game.state.pile.sum()
    turns._offer_area(game.state)
    return game


def labels(game):
    return [str(action) for action in game.legal_actions()]


def play(game, *moves):
    for move in moves:
        game.apply(game.legal_actions()[labels(game).index(move)])


def with_four_trucks(**changes):
    game = start(**changes)
    game.state.truck_loads, game.state.truck_timers = (BROWN, BLACK, WHITE, 0, 0, TAN), (1, 1, 2, 0, 0, 1)
    game.state.spare[s.CUBES, :4] -= 1
    return offering(game)


def test_set_up():
    game = start(players=4)
    for seat in range(4):
        view = game.view(seat)
        assert (view.money, view.shares[seat], sum(view.shares)) == (50, 1, 1)
        assert (view.materials[BROWN], sum(view.materials)) == (1, 7)
        assert min(view.materials) == 1
    assert view.board == (0, 1, 2, 3, None, None)
    assert view.spare_materials == (46, 42, 42, 42)
    assert (view.bag, view.prices, view.potentials) == ((3,) * 6, (12,) * 6, (12,) * 6)


def test_a_material_with_no_truck_must_get_one():
    game = start()
    play(game, "Start a truck of tan", "From the red factory")
    assert labels(game) == [f"Put {n} timers on the truck" for n in (3, 4, 5)]
    play(game, "Put 4 timers on the truck")
    assert game.view(1).trucks[4] == Truck(TAN, 4)
    assert labels(game) == [*(f"Start a truck of {m}" for m in ("brown", "black", "white")), "Move to Production"]
    play(game, "Start a truck of brown")
    assert "From the red factory" not in labels(game)


def test_a_delivery_pays_the_driver_and_the_board_member():
    game = with_four_trucks()
    before = [held[BLACK] for held in game.state.materials[:3]]
    play(game, "Advance the green truck")
    assert game.state.docks[BLACK] == 6
    play(game, "Take black from the docks")
    assert [held[BLACK] - old for held, old in zip(game.state.materials[:3], before, strict=True)] == [2, 1, 0]
    assert labels(game) == ["Start a truck of black", "Move to Production"]


def test_a_factory_with_no_board_member_pays_no_bonus():
    game = with_four_trucks()
    play(game, "Advance the orange truck")
    assert game.state.docks[TAN] == 7


def test_a_short_supply_makes_a_short_load_and_the_docks_stay_open():
    game = with_four_trucks(players=5, cubes_per_material=11)
    assert game.view(0).spare_materials == (5, 0, 0, 0)
    play(game, "Advance the green truck")
    assert game.state.docks[BLACK] == 0  # the marker was the only cube left, and the driver has it
    game.state.truck_timers, game.state.spare[s.CUBES], game.state.docks = 0, 0, (0, 0, 2, 0)
    assert labels(offering(game)) == ["Take white from the docks", "Move to Production"]


def test_a_build_pays_the_chart_and_drops_the_potential_once():
    game = start(s.IN_PRODUCTION)
    game.state.materials[0] = [0, 4, 3, 0]
    offering(game)
    assert [label for label in labels(game) if "Build" in label] == ["Build blue gizmos"]
    play(game, "Build blue gizmos", "Build 3 blue", "Keep one")
    view = game.view(0)
    assert (view.materials, view.pile[BLUE], view.kept[BLUE]) == ((0, 1, 0, 0), 2, 1)
    assert (view.potentials[BLUE], view.prices[BLUE]) == (11, 12)


def test_the_potential_stops_at_the_lowest_price():
    game = start(s.IN_PRODUCTION, build_drop=10, lowest_price=5)
    game.state.materials[0] = 1
    play(offering(game), "Build blue gizmos")
    assert game.view(0).potentials[BLUE] == 5


def test_the_board_goes_to_most_shares_and_stays_on_a_tie():
    game = start(s.IN_PRODUCTION)
    play(game, "Buy green shares", "Buy 1 green share")
    assert game.state.board[GREEN] == 1
    play(game, "Buy blue shares")
    assert labels(game) == ["Buy 1 blue share", "Buy 2 blue shares", "Buy 3 blue shares"]
    play(game, "Buy 3 blue shares")
    assert (game.state.board[BLUE], game.view(1).money) == (1, 14)
    for seat, sold, member in ((1, 2, 1), (1, 1, 0), (0, 1, None)):
        game.state.seat, game.state.areas = seat, s.IN_MARKET
        play(offering(game), "Sell blue shares", *[f"Sell {sold} blue shares"] * (sold > 1))
        assert game.view(0).board[BLUE] == member


def test_moving_costs_the_turn_unless_it_is_free():
    game = start(s.IN_MARKET)
    play(game, "Move to Raw Materials")
    assert game.current_player == 1
    game = start(changing_area="free")
    play(game, "Move to Production")
    assert game.current_player == 0
    play(game, "Move to Market")
    assert game.current_player == 1


def ready_to_ship(blue, **changes):
    """The first player walks into the Market with blue on the pile, and a bag that the draw will empty."""
    game = start(s.IN_PRODUCTION, players=2, seed_cubes=0, **changes)
    game.state.pile[BLUE], game.state.spare[s.GIZMOS, BLUE], game.state.potentials[BLUE] = blue, 30 - blue, 11
    play(offering(game), "Move to Market")
    return game


@pytest.mark.parametrize(("lifts", "price", "potential"), [("potential", 14, 14), ("price", 15, 11)])
def test_a_shipment_is_scored_and_then_the_quarter_ends(lifts, price, potential):
    game = ready_to_ship(10, demand_lifts=lifts)
    assert not game.state.shipments
    play(game, "Move to Market")
    view = game.view(0)
    assert (view.prices, view.potentials[BLUE]) == ((price, 12, 12, 12, 12, 12), potential)
    assert (view.quarter, view.areas, view.spare_gizmos[BLUE]) == (2, (RAW_MATERIALS,) * 2, 30)


def test_nine_gizmos_do_not_ship_and_ten_may_ship_on_arrival():
    assert not ready_to_ship(9, ships="arrival").state.shipments
    assert ready_to_ship(10, ships="arrival").state.shipments


@pytest.mark.parametrize(("shares", "scores", "winners"), [("sold", (64, 62), [0]), ("worthless", (50, 50), [0, 1])])
def test_most_money_wins(shares, scores, winners):
    game = ready_to_ship(10, ships="arrival", quarters=1, final_shares=shares)
    assert (game.view(1).final_scores, game.winners()) == (scores, winners)
    with pytest.raises(InputError, match="over"):
        game.apply(Action("move", RAW_MATERIALS))


def test_a_screen_hides_holdings_from_rivals():
    game = start()
    seen = game.view(0)
    game.state.materials[1], game.state.kept[1], game.state.shares[1] = [9] * 4, [2] * 6, [1] * 6
    game.state.money[1] = 7
    assert game.view(0) == seen
    assert [zone.pieces for zone in BOX.scene(seen).zones if zone.seat == 1] == [()]


def test_the_table_gives_exact_odds():
    game = start(s.IN_PRODUCTION)
    game.state.pile[BLUE] = 10
    assert "ends the quarter 51.7%" in BOX.odds(game.view(0), Action("move", MARKET))
    assert BOX.odds(game.view(0), Action("buy", "blue", 2)).startswith("$24; blue would average $15 ")


def test_a_sale_is_paid_before_it_drops_both_sliders():
    game = start(s.IN_MARKET, sell_drop=2, lowest_price=11, starting_prices=(14, 12, 12, 12, 12, 12))
    game.apply(Action("sell", "blue"))
    game.apply(Action("sell", "green"))
    view = game.view(0)
    assert (list(game.state.money[:3]), view.prices[:3], view.potentials[:3]) == (
        [64, 62, 50],
        (12, 11, 12),
        (12, 11, 12),
    )


def test_a_dividend_needs_a_rise_in_price_and_a_fall_stops_at_the_lowest():
    rules = {"dividend": 3, "starting_shares": 2, "lowest_price": 10, "demand_steps": (2, 1, 1, 1, -5)}
    game = ready_to_ship(10, ships="arrival", **rules)
    assert (list(game.state.money[:2]), game.view(0).prices) == ([56, 50], (13, 10, 10, 10, 10, 10))


def test_drawn_gizmos_can_go_back_into_the_bag():
    view = ready_to_ship(10, ships="arrival", drawn_gizmos="bag", extra_draw=0, quarter_ends="rounds").view(0)
    assert (view.last_shipment.drawn[BLUE], view.bag[BLUE], view.spare_gizmos[BLUE]) == (10, 10, 20)


def test_a_ladder_needs_five_steps():
    with pytest.raises(InputError, match="five steps"):
        Rules(demand_steps=(3, 2, 1))


def deeds(bot, **changes):
    """What the first player does in a quarter, beside two who buy and hold."""
    game, rng = Production(Rules(quarters=1, **changes), Random(1)), Random(1)
    game.log = []
    while actions := game.legal_actions():
        game.apply((HOLDER if game.current_player else bot)(game.view(game.current_player), actions, rng))
    return " ".join(line for line in game.log if line.startswith("Player 1"))


@pytest.mark.parametrize("bot", [HOLDER, TRADER], ids=str)
def test_bots_buy_only_shares_that_demand_or_dividends_make_worth_having(bot):
    falling = {"demand_steps": (1, 1, -6, -6, -6), "build_drop": 0}
    assert "buys" in deeds(bot) and "buys" in deeds(bot, **falling, dividend=9)
    assert "buys" not in deeds(bot, demand_steps=(0, -1, -2, -2, -3))


def test_a_holder_sells_a_share_that_is_set_to_fall():
    assert "sells 1 blue" in deeds(HOLDER, least_shipment=25, demand_steps=(0, -1, -2, -2, -3))


def test_the_saboteur_sells_a_rivals_share_only_if_that_drops_its_price():
    assert "sells" not in deeds(SABOTEUR) and "sells 1" in deeds(SABOTEUR, sell_drop=2)
