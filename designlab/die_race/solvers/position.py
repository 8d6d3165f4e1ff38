"""One position of a duel: whether a game can reach it, and what each move is worth there."""

from collections import deque
from functools import lru_cache

from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import BasicGame, DuelState
from designlab.die_race.solvers.duel import Layer, duel_game, layers
from designlab.die_race.solvers.leads import Leads, leads_of
from designlab.errors import InputError
from designlab.model import progress
from designlab.model.cache import Store
from designlab.words import number, plural

LAYERS: Store[Layer] = Store("layer", keep=2, on_disk=False)
"""A `Duel` keeps only moves, as its chances would take eight times the room. So they are solved again here."""


def options(rules: Rules, state: DuelState, lead: int) -> dict[int, float]:
    """The mover's chance to win by each move, with perfect play after it. Refuses a position that no game reaches."""
    game = duel_game(rules)
    leads = leads_of(game)
    _check_turns(game, state)
    _check_lead(leads, state, lead)
    layer = LAYERS.get((game, state.fuel_left), lambda: deque(layers(leads, state.fuel_left), maxlen=1)[0])
    # Rounding error would make a certainty look like nearly one.
    return {move: min(max(round(chance, 14), 0.0), 1.0) for move, chance in layer.options(state, lead).items()}


def _check_lead(leads: Leads, state: DuelState, lead: int) -> None:
    """Raise `InputError` unless some sprints with the fuel that has gone could make exactly this lead."""
    gone = leads.game.fuel - state.fuel_left - state.pile - state.rival_pile
    head = leads.game.opening[1]
    furthest = leads.reach[gone] + abs(head)
    cards = f"the {plural(gone, 'fuel card')} in the scrap yard"
    if abs(lead) > furthest:
        raise InputError(f"A gap of {abs(lead):,} is impossible: {cards} can have scored {number(furthest)} at most.")
    # By fuel spent: bit `furthest + lead` is set for each lead that it can make.
    gaps = [1 << furthest + head | 1 << furthest - head]
    for fuel in range(1, gone + 1):
        gaps.append(0)
        for dice, sprint in enumerate(leads.sprints[1 : fuel + 1], start=1):
            for distance in sprint.outcomes:
                gaps[fuel] |= gaps[fuel - dice] << distance | gaps[fuel - dice] >> distance
    if not any(possible >> furthest + lead & 1 for possible in (gaps if state.bombs_drawn else gaps[-1:])):
        raise InputError(f"A gap of {abs(lead):,} is impossible: no sprints with {cards} leave exactly that.")


def _check_turns(game: BasicGame, state: DuelState) -> None:
    """Raise `InputError` unless some order of play leads to this deck, these piles and these actions left."""
    if state not in _reachable(game):
        raise InputError(
            f"With {plural(game.actions_per_turn, 'action')} a turn, no order of play leaves me {state.pile} fuel, "
            f"my rival {state.rival_pile} and {plural(state.actions_left, 'action')} left once "
            f"{game.fuel - state.fuel_left} fuel and {plural(state.bombs_drawn, 'bomb')} have been drawn."
        )


@lru_cache(maxsize=2)
def _reachable(game: BasicGame) -> set[DuelState]:
    """Every `DuelState` that some moves and some order of the deck lead to."""
    found, waiting = {game.opening[0]}, [game.opening[0]]
    while waiting:
        fuel, drawn, pile, rival, tick = waiting.pop()
        results = [DuelState(fuel, drawn, left, rival, tick) for left in range(max(pile - game.max_dice, 0), pile)]
        results += [DuelState(fuel - 1, drawn, pile + 1, rival, tick)] if fuel else []
        results += [DuelState(fuel, drawn + 1, 0, 0, tick)] if drawn + 1 < game.ending_bomb else []
        for result in results:
            if (state := game.after_action(result, bombed=result.bombs_drawn > drawn)[0]) not in found:
                found.add(state)
                waiting.append(state)
                if not len(found) % 10_000:
                    progress.report(0, "Checking the position")
    return found
