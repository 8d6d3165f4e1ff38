"""The ways into the compiled bots: whole games between them, and a single choice from a view."""

from collections.abc import Sequence
from typing import Any

from designlab.play.compiled import Record, ask_host, compiled, entry_point
from designlab.production.bots.policy import BY_HOST, choose
from designlab.production.components import AREAS, PLACE
from designlab.production.engine import state as s
from designlab.production.engine.actions import VERBS, Action, choice_for
from designlab.production.engine.market import tell
from designlab.production.engine.turns import apply, begin, count_choices, nth_choice
from designlab.production.engine.view import TycoonView


@compiled
def _by_lot(game: Record, mix: Any) -> Record:
    """The plan of a mix that the player follows throughout this game."""
    place = 0
    while mix[place].up_to * 2.0**63 <= game.lots[game.seat]:
        place += 1
    return mix[place]


@entry_point
def play_games(games: Any, first_seed: int, mixes: Any, seating: Any) -> None:
    """Play new games to the end, on consecutive seeds. `seating[game, seat]` is that player's row of `mixes`."""
    for number in range(len(games)):
        game = games[number]
        begin(game, first_seed + number)
        while game.step != s.OVER:
            plan = _by_lot(game, mixes[seating[number, game.seat]])
            if plan.plays != BY_HOST:
                choice = choose(game, plan)
            else:
                choice = ask_host(s.DECIDES, number, 0, 0) if count_choices(game) > 1 else nth_choice(game, 0)
            tell(game, s.CHOSE, number, choice)
            apply(game, choice)


@entry_point
def _choice_of(games: Any, mix: Any) -> int:
    """What a mix of plans chooses in the first of these games."""
    return choose(games[0], _by_lot(games[0], mix))


def ask_plans(mix: Any, view: TycoonView, actions: Sequence[Action]) -> Action:
    """The action that an array of plans picks, in a game that holds what the view shows and nothing more."""
    games, last = s.new_games(view.rules), actions[-1]
    game, step = games[0], s.OPENING if last.verb == "move" else VERBS.index(last.verb)
    choices = {choice_for(action, step): action for action in actions}
    for field in ("seat", "quarter", "turns", "docks", "pile", "bag", "prices", "potentials"):
        game[field] = getattr(view, field)
    game["money"], game["lots"], game["shares"], game["materials"] = view.money, view.lot, view.shares, view.materials
    game["order"][: len(view.order)] = view.order
    game["areas"][: len(view.areas)] = [AREAS.index(area) for area in view.areas]
    game["truck_loads"], game["truck_timers"] = zip(*(truck or (0, 0) for truck in view.trucks), strict=True)
    game["board"] = [s.NOBODY if member is None else member for member in view.board]
    game["spare"][: s.TIMERS] = view.spare_gizmos, (*view.spare_materials, 0, 0), view.spare_shares
    game["step"], game["colour"], game["pile_size"] = step, PLACE.get(last.what, 0), sum(view.pile)
    if step in (s.OPENING, s.TAKE, s.FACTORY):
        game["menu"] = sum(1 << choice for choice in choices)
    game["least"], game["most"] = min(choices), max(choices)
    return choices.get(_choice_of(None, games, mix), last)
