"""Questions about the best move in a duel."""

from collections.abc import Callable
from itertools import groupby
from typing import Annotated

from designlab.die_race.questions.basic_game import DUEL, TO_WIN, to_win
from designlab.die_race.rules import MAX_BOMBS, Rules
from designlab.die_race.solvers.basic import SCAVENGE, BasicGame
from designlab.die_race.solvers.duel import AS_GOOD, solve_duel
from designlab.die_race.solvers.leads import leads_of
from designlab.die_race.solvers.matchup import Spot
from designlab.die_race.solvers.position import Options, check_counts, fuel_gone, options
from designlab.model import Answer, Chart, Setting, question
from designlab.model.answer import Row
from designlab.model.words import listing, number, percent, plural, points, signed
from designlab.odds.draws import MAX_PIECES

Pile = Annotated[int, Setting("My fuel", limits=(0, MAX_PIECES), slider=(0, 8))]
RivalPile = Annotated[int, Setting("My rival's fuel", limits=(0, MAX_PIECES), slider=(0, 6))]
BombsDrawn = Annotated[int, Setting("Bombs drawn", limits=(0, MAX_BOMBS), slider=(0, 5))]
ActionsLeft = Annotated[int, Setting("Actions left", "In my turn, counting this one.", limits=(1, 10), slider=(1, 4))]
Span = Annotated[int, Setting("Leads shown, up to", limits=(1, 10_000), slider=(20, 200), step=20)]

CHART_COLUMNS = 20
MOVE_COLOURS = {"Scavenge": "#56b4e9", "Sprint": "#d55e00", "Sprint with part": "#f0c242"}
FIRST_OF_EQUALS = "Where moves are equally good, the one that spends least is shown"
PERFECT = "Both players play perfectly"


def move_name(move: int) -> str:
    return "Scavenge" if move == SCAVENGE else f"Sprint with {move}"


def move_kind(move: int, pile: int, max_dice: int) -> str:
    return "Scavenge" if move == SCAVENGE else "Sprint" if move == min(pile, max_dice) else "Sprint with part"


@question(
    "Should I sprint now?",
    uses=DUEL,
    main=("pile", "lead", "rival_pile", "fuel_left", "bombs_drawn", "actions_left"),
    live=("pile", "rival_pile"),
    slow=True,
)
@to_win
def advise(
    rules: Rules,
    pile: Pile = 4,
    lead: Annotated[
        int, Setting("My lead", "Below 0 when behind.", limits=(-(10**6), 10**6), slider=(-120, 120))
    ] = -10,
    rival_pile: RivalPile = 2,
    fuel_left: Annotated[int, Setting("Fuel left in the deck", limits=(0, MAX_PIECES), slider=(0, 60))] = 20,
    bombs_drawn: BombsDrawn = 1,
    actions_left: ActionsLeft = 1,
) -> Answer:
    game, spot = BasicGame.of(rules), Spot(fuel_left, bombs_drawn, pile, rival_pile, actions_left)
    found = options(rules, spot, lead)
    top = max(found.moves.values())
    best = next(move for move, chance in found.moves.items() if chance >= top - AS_GOOD)
    rows: list[Row] = [
        {
            "Move": move_name(move),
            "Wins": found.moves[move],
            "Against the best": points(found.moves[move] - top) if found.moves[move] < top - AS_GOOD else "best",
            "Why": _why(game, spot, lead, move, found),
        }
        for move in sorted(found.moves, key=lambda move: (move != best, -found.moves[move]))
    ]
    best_sprint = max((chance for move, chance in found.moves.items() if move != SCAVENGE), default=None)
    if best_sprint is None:
        versus = ", and with no fuel it is the only move"
    elif top - min(found.moves.values()) <= AS_GOOD:
        versus = ", as does every other move"
    elif best == SCAVENGE:
        versus = f", against {percent(best_sprint)} for the best sprint"
    else:
        versus = f", against {percent(found.moves[SCAVENGE])} for scavenging"
    metrics = {
        "Best move wins": top,
        "Scavenging wins": found.moves[SCAVENGE],
        "Next card is a bomb": game.bomb_chance(fuel_left, bombs_drawn),
    }
    return Answer(
        f"{move_name(best).lower()}. That wins {percent(top)} of the time{versus}.",
        metrics,
        rows,
        Chart("bars", "Move", "Wins", y_title="Chance to win"),
        TO_WIN,
        chances=("Wins", *metrics),
        strategies=(f"{PERFECT} after this move",),
    )


def _why(game: BasicGame, spot: Spot, lead: int, move: int, found: Options) -> str:
    """What the move risks and what it stands to gain."""
    if move != SCAVENGE:
        sprint, kept = game.sprint(move), spot.pile - move
        ahead = sprint.more_than(-lead)
        takes = f"takes the lead {percent(ahead)} of the time" if ahead < 1 else "is sure to take the lead"
        result = "adds to my lead" if lead > 0 else takes if ahead else "cannot take the lead"
        rest = f"{kept} fuel stays at risk" if kept else "no fuel stays at risk"
        return f"Averages {number(sprint.mean())} spaces and {result}; {rest}."
    bomb = game.bomb_chance(spot.fuel_left, spot.bombs_drawn)
    if spot.bombs_drawn + 1 == game.ending_bomb:
        blast = f"ends the game with me {'ahead' if lead > 0 else 'behind' if lead else 'level'}"
    else:
        blast = f"takes my {spot.pile} fuel and my rival's {spot.rival_pile}"
    risk = f"A bomb ({percent(bomb)}) {blast}, and I win {percent(found.after_bomb)}"
    if not spot.fuel_left:
        return f"{risk}."
    after_fuel = round((found.moves[SCAVENGE] - bomb * found.after_bomb) / (1 - bomb), 12)
    return f"{risk}; with fuel I win {percent(after_fuel)}."


@question(
    "How do the lead and my rival's pile change the best move?",
    uses=DUEL,
    main=("rival_pile", "bombs_drawn", "deck_left", "actions_left"),
    live=("rival_pile",),
)
@to_win
def best_moves(
    rules: Rules,
    rival_pile: RivalPile = 2,
    bombs_drawn: BombsDrawn = 1,
    deck_left: Annotated[int, Setting("Fuel still in the deck (%)", limits=(0, 100), slider=(10, 70), step=10)] = 50,
    actions_left: ActionsLeft = 1,
    span: Span = 60,
) -> Answer:
    game = BasicGame.of(rules)
    base = Spot(game.fuel * deck_left // 100, bombs_drawn, 1, rival_pile, actions_left)
    check_counts(game, base)
    spots = [base._replace(pile=pile) for pile in range(1, min(game.max_dice, fuel_gone(game, base) + 1) + 1)]
    moves = {spot: _moves(rules, spot, -span, span) for spot in spots}
    rivals = sorted({0, rival_pile, game.most_dice - 1})

    def sprints(spot: Spot) -> str | None:
        return _where(_moves(rules, spot, -span, span), bool) if fuel_gone(game, spot) >= 0 else None

    rows: list[Row] = [
        {"My fuel": spot.pile, **{f"Rival holds {n}": sprints(spot._replace(rival_pile=n)) for n in rivals}}
        for spot in spots
    ]
    cells: list[Row] = [
        {"My lead": lead, "My fuel": spot.pile, "Best move": move_kind(move, spot.pile, game.max_dice)}
        for spot in spots
        for lead, move in moves[spot].items()
        if not lead % max(span // CHART_COLUMNS, 1)
    ]
    gap = max(span // 3, 1)
    standings = {"level": 0, f"{gap} behind": -gap, f"{gap} ahead": gap}
    least = {name: next((s.pile for s in spots if moves[s].get(lead)), None) for name, lead in standings.items()}
    parts = [f"{f'from {held} fuel' if held else 'not at all'} when {name}" for name, held in least.items()]
    shown = [move for by_lead in moves.values() for move in by_lead.values()]
    return Answer(
        f"with {base.fuel_left} fuel in the deck and {rival_pile} in your rival's pile, sprint {listing(parts)}.",
        {"Sprint is best": sum(map(bool, shown)) / len(shown)},
        rows,
        Chart("heat", "My lead", "My fuel", series="Best move", colours=MOVE_COLOURS, rows=cells),
        TO_WIN,
        chances=("Sprint is best",),
        strategies=(PERFECT, FIRST_OF_EQUALS),
        notice=f"The table gives the leads, from {signed(-span)} to {signed(span)}, at which a sprint is best.",
    )


@question(
    "When should a leader dig for the last bomb?",
    uses=DUEL,
    main=("pile", "rival_pile", "actions_left"),
    live=("rival_pile",),
)
@to_win
def dig(
    rules: Rules,
    pile: Annotated[int, Setting("My fuel", limits=(1, MAX_PIECES), slider=(1, 8))] = 6,
    rival_pile: RivalPile = 2,
    actions_left: ActionsLeft = 1,
    span: Span = 40,
) -> Answer:
    game = BasicGame.of(rules)
    base = Spot(0, game.ending_bomb - 1, pile, rival_pile, actions_left)
    check_counts(game, base)
    most = max(fuel_gone(game, base) - 1, 0)  # a lead takes at least one fuel
    spots = [base._replace(fuel_left=fuel) for fuel in range(0, most + 1, most // CHART_COLUMNS + 1)]
    moves = {spot: _moves(rules, spot, 0, span) for spot in spots}

    def scavenges(spot: Spot) -> str:
        return _where(_moves(rules, spot, 1, span), lambda move: move == SCAVENGE)

    rows: list[Row] = [
        {
            "Fuel left": spot.fuel_left,
            "Bomb next": game.bomb_chance(spot.fuel_left, spot.bombs_drawn),
            "Dig at a lead of": scavenges(spot),
            "A bomb earlier": scavenges(spot._replace(bombs_drawn=spot.bombs_drawn - 1)) if spot.bombs_drawn else None,
        }
        for spot in spots
    ]
    cells: list[Row] = [
        {"My lead": lead, "Fuel left": spot.fuel_left, "Best move": move_kind(move, pile, game.max_dice)}
        for spot in spots
        for lead, move in moves[spot].items()
        if not lead % max(span // CHART_COLUMNS, 1)
    ]
    middle = spots[len(spots) // 2]
    ahead = {lead: move for lead, move in moves[middle].items() if lead > 0}
    digs = [lead for lead, move in ahead.items() if move == SCAVENGE]
    advice = f"should dig from a lead of {digs[0]}" if digs else f"should not dig at any lead up to {span}"
    return Answer(
        f"when the next bomb ends the game, a leader who holds {pile} fuel against {rival_pile} {advice}, with "
        f"{plural(middle.fuel_left, 'fuel card')} left in the deck.",
        {"Digging is best": len(digs) / max(len(ahead), 1)},
        rows,
        Chart("heat", "My lead", "Fuel left", series="Best move", colours=MOVE_COLOURS, rows=cells),
        TO_WIN,
        chances=("Bomb next", "Digging is best"),
        strategies=(PERFECT, FIRST_OF_EQUALS),
        notice=f"To dig is to scavenge when you could sprint. Leads are shown up to {span}.",
    )


def _moves(rules: Rules, spot: Spot, least: int, most: int) -> dict[int, int]:
    """The best move at each lead in this range that the fuel gone could have made."""
    duel, position = solve_duel(rules), spot._asdict()
    reach = leads_of(duel.game).reach[fuel_gone(duel.game, spot)]
    return {lead: duel.best_move(**position, lead=lead) for lead in range(max(least, -reach), min(most, reach) + 1)}


def _where(moves: dict[int, int], wanted: Callable[[int], bool]) -> str:
    """The leads at which the best move is a wanted one.

    >>> _where({-2: 3, -1: 3, 0: 0, 1: 3}, bool)
    '−2 to −1, +1'
    """
    runs = [list(run) for chosen, run in groupby(moves, lambda lead: wanted(moves[lead])) if chosen]
    words = [signed(run[0]) + (f" to {signed(run[-1])}" if len(run) > 1 else "") for run in runs]
    return ", ".join(words) or "none"
