"""Questions about the best move."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from random import Random
from typing import Annotated, Any

from designlab.die_race.bots.advice import MoveChooser, Position, best_advice, cards_named
from designlab.die_race.engine.actions import SCAVENGE, Action, Sprint
from designlab.die_race.engine.bombs import could_be_left, deck_size
from designlab.die_race.engine.scene import odds
from designlab.die_race.engine.view import View
from designlab.die_race.questions.common import BEST, Player
from designlab.die_race.questions.skill import table_bot
from designlab.die_race.rules import MAX_BOMBS, Rules
from designlab.die_race.solvers.basic import DuelState
from designlab.die_race.solvers.duel import BY_THE_DUEL_SOLVER
from designlab.die_race.solvers.leads import leads_of
from designlab.errors import InputError
from designlab.model import Answer, Chart, Method, Setting, question
from designlab.model.answer import Row
from designlab.model.estimate import interval
from designlab.odds.draws import MAX_PIECES
from designlab.play.adviser import Advice
from designlab.play.reports import every_seat
from designlab.play.simulation import Games, Seed
from designlab.words import listing, ordinal, plural, rough_percent, signed

Pile = Annotated[int, Setting("My fuel", limits=(0, MAX_PIECES), slider=(0, 8))]
RivalPile = Annotated[int, Setting("Next player's cards", limits=(0, MAX_PIECES), slider=(0, 6))]
BombsDrawn = Annotated[int, Setting("Bombs drawn", limits=(0, MAX_BOMBS), slider=(0, 5))]
ActionsLeft = Annotated[int, Setting("Actions left", "In my turn, counting this one.", limits=(1, 10), slider=(1, 4))]
Span = Annotated[int, Setting("Leads shown, up to", limits=(1, 10_000), slider=(20, 200), step=20)]

DECIDED = 0.005
"""A game is decided once every move wins, or every move loses, all but this share of the time."""
CHART_COLUMNS, MOST_ROWS = 20, 8
MOVE_COLOURS = {"Scavenge": "#56b4e9", "Sprint": "#d55e00", "Sprint with part": "#f0c242"}
FIRST_OF_EQUALS = "Where moves are equally good, the one that spends least is shown"


def _lead(label: str, seat: int = 0) -> Setting:
    return Setting(label, "Below 0 when behind.", limits=(-(10**6), 10**6), slider=(-120, 120), seat=seat)


def _cards(label: str, seat: int) -> Setting:
    return Setting(label, limits=(0, MAX_PIECES), slider=(0, 6), seat=seat)


def _card_names(label: str, hint: str) -> Setting:
    return Setting(label, hint, offers=lambda rules: [card.name for card in rules.supplies if card.count])


def move_name(action: Action) -> str:
    return f"Sprint with {action.dice}" if isinstance(action, Sprint) else str(action)


def move_kind(move: int, pile: int, max_dice: int) -> str:
    return "Scavenge" if not move else "Sprint" if move == min(pile, max_dice) else "Sprint with part"


USUAL_POSITION = {"pile": 4, "lead": -10, "rival_pile": 2, "fuel_left": 20, "bombs_drawn": 1, "actions_left": 1}


def _fitting_position(rules: Rules, given: Mapping[str, Any]) -> dict[str, int]:
    """The first seat's second turn, after plain scavenges; or nothing, if the usual or the given position can be."""
    others, usual_turns = rules.players - 1, rules.actions_per_turn == 2 and not rules.first_turn_actions
    for changes in [dict[str, Any]()] * usual_turns + [given] * bool(given.keys() & USUAL_POSITION):
        pile, lead, rival_pile, *rest = (changes.get(name, usual) for name, usual in USUAL_POSITION.items())
        with suppress(InputError, TypeError):  # a value of the wrong type is refused later, by name
            Position(rules, pile, (lead, *[0] * others)[:others], (rival_pile, *[2] * others)[:others], *rest).check()
            return {}
    piles = [a + b for a, b in zip(*map(rules.by_seat, ("starting_fuel", "first_turn_actions")), strict=True)]
    piles[3:] = piles[3:4] * len(piles[3:])
    leads = [rules.by_seat("head_start")[0] - space for space in rules.by_seat("head_start")]
    position = dict(zip(("pile", "rival_pile", "third_pile", "fourth_pile"), piles, strict=False))
    position |= dict(zip(("lead", "third_lead", "fourth_lead"), leads[1:], strict=False))
    left = rules.cards - rules.bombs - sum(piles)
    return position | {"fuel_left": max(left, 0), "bombs_drawn": 0, "actions_left": rules.actions_per_turn}


@question(
    "Should I sprint now?",
    defaults=_fitting_position,
    main=(
        *("pile", "my_cards", "lead", "rival_pile", "third_lead", "third_pile", "fourth_lead", "fourth_pile"),
        *("fuel_left", "bombs_drawn", "actions_left"),
    ),
)
def advise(
    rules: Rules,
    pile: Pile = 4,
    lead: Annotated[int, _lead("My lead over the next player")] = -10,
    rival_pile: RivalPile = 2,
    fuel_left: Annotated[int, Setting("Cards left, but for bombs", limits=(0, MAX_PIECES), slider=(0, 60))] = 20,
    bombs_drawn: BombsDrawn = 1,
    actions_left: ActionsLeft = 1,
    my_cards: Annotated[str, _card_names("My supply cards", "Pick them from the list.")] = "",
    third_lead: Annotated[int, _lead("My lead over the third", 3)] = 0,
    third_pile: Annotated[int, _cards("The third's cards", 3)] = 2,
    fourth_lead: Annotated[int, _lead("My lead over the rest", 4)] = 0,
    fourth_pile: Annotated[int, _cards("Cards of each of the rest", 4)] = 2,
    scrap: Annotated[str, _card_names("Supply cards in the scrap yard", "Or none. Empty if you do not know.")] = "",
    bombs_returned: Annotated[int, Setting("Bombs put back in the deck", limits=(0, MAX_BOMBS), slider=(0, 2))] = 0,
    my_seat: Annotated[int, Setting("My seat", limits=(1, 6))] = 1,
    my_space: Annotated[
        int, Setting("My space", "Raised if a lead needs more.", limits=(0, 10**6), slider=(0, 199))
    ] = 0,
    my_dice: Annotated[tuple[int, ...], Setting("My rolled dice", "If fuel is rolled when it is drawn.")] = (),
    my_turn: Annotated[
        int, Setting("Which of my turns", "0 to guess it from the cards drawn.", limits=(0, 10**5), slider=(0, 20))
    ] = 0,
    bot: Player = BEST,
    games: Games = 2_000,
    seed: Seed = 1,
) -> Answer:
    rivals = rules.players - 1
    position = Position(
        rules,
        pile,
        (lead, third_lead, *[fourth_lead] * rivals)[:rivals],
        (rival_pile, third_pile, *[fourth_pile] * rivals)[:rivals],
        fuel_left,
        bombs_drawn,
        actions_left,
        held=cards_named(rules, my_cards),
        scrapped=cards_named(rules, scrap) if scrap.strip() else None,
        seat=my_seat - 1,
        space=my_space,
        bombs_returned=bombs_returned,
        faces=my_dice,
        turn=my_turn,
    )
    position.check()
    if rules.roll_fuel == "when_drawn" and not my_dice:
        position = replace(position, faces=tuple(Random(seed).choices(rules.die_faces, k=pile)))
    view = position.view
    advice = best_advice(view, position, table_bot(bot), games, seed)
    best, *others = advice.worth
    other = next((action for action in others if (action == SCAVENGE) != (best == SCAVENGE)), None)
    simulated = advice.method.kind == "simulated"
    unknown = (
        "Supply cards that are not named are dealt at random to the deck, the rivals and any unknown scrap",
        *([f"My dice show {listing(position.faces)}"] if position.faces != my_dice else []),
    )
    guessed = (f"It is my {ordinal(position.my_turn)} turn",) if not my_turn and _turn_matters(rules) else ()
    metrics = {
        "Best move wins": advice.worth[best],
        "Scavenging wins": advice.worth[SCAVENGE],
        "Next card is a bomb": view.bomb_chance,
    }
    return Answer(
        _headline(view, advice, other, is_open := other is not None and not advice.is_settled(other)),
        metrics,
        [
            {"Move": move_name(move), "Wins": wins, "Gives away": advice.cost[move], "Why": _why(view, move)}
            for move, wins in advice.worth.items()
        ],
        Chart("bars", "Move", "Wins", y_title="Chance to win"),
        advice.method,
        chances=("Wins", "Gives away", *metrics),
        assumptions=(*(unknown if simulated else ()), *guessed),
        strategies=every_seat(bot) if simulated else (_players(advice.method),),
        undecided=is_open and advice.worth[best] >= DECIDED and min(advice.worth.values()) <= 1 - DECIDED,
    )


def _headline(view: View, advice: Advice, other: Action | None, is_open: bool) -> str:
    """The best move, beside the best `other` of the opposite kind: a scavenge, or anything else."""
    best, *others = advice.worth
    if min(advice.worth.values()) > 1 - DECIDED or advice.worth[best] < DECIDED:
        return f"The game is decided: whatever you do, you win {rough_percent(advice.worth[best])} of the time."
    alike = [move_name(action).lower() for action in others if interval(advice.cost[action])[0] <= 0]
    opening = f"Too early to say; the best so far is “{move_name(best).lower()}”" if is_open else move_name(best)
    versus = f", against {rough_percent(advice.worth[other])} for “{move_name(other).lower()}”" if other else ""
    close = f" {'About as' if advice.method.games else 'As'} good: {listing(alike)}." if alike else ""
    return f"{opening}: {_why(view, best)}. It wins {rough_percent(advice.worth[best])} of games{versus}.{close}"


def _turn_matters(rules: Rules) -> bool:
    effects = [*(rule.effect for rule in rules.house_rules), *(card.does for card in rules.supplies)]
    return bool(rules.first_turn_actions) or any("turn" in each.uses for each in effects)


def _why(view: View, action: Action) -> str:
    return odds(view, action).rstrip(".") or "it is legal"


def _players(method: Method) -> str:
    return "Everyone plays perfectly" if method.kind == "solved" else "Every seat: the self-taught bot"


class _Chart(MoveChooser):
    """Finds the best moves for a chart: my pile is plain fuel, and my rivals are all alike."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.others = rules.cards - rules.bombs
        guess = Method("simulated", "the self-taught player's choices, which are not proved best")
        self.method = BY_THE_DUEL_SOLVER if self.duel else guess
        self.strategies = _players(self.method), FIRST_OF_EQUALS if self.duel else "All rivals are alike"

    def position(self, spot: DuelState) -> Position:
        leads, piles = (0,) * (self.rules.players - 1), (spot.rival_pile,) * (self.rules.players - 1)
        return Position(self.rules, spot.pile, leads, piles, spot.fuel_left, spot.bombs_drawn, spot.actions_left)

    def gone(self, spot: DuelState) -> int:
        """How many cards have been spent or blown up in this position; below 0 if no game comes to it."""
        gone = self.others - spot.fuel_left - spot.pile - spot.rival_pile * (self.rules.players - 1)
        return gone if spot.pile <= self.rules.fuel else -1

    def can_be(self, spot: DuelState) -> bool:
        bombs = self.rules.bombs - spot.bombs_drawn
        return (
            spot.bombs_drawn >= 0 and self.gone(spot) >= 0 and could_be_left(self.rules, spot.fuel_left + bombs, bombs)
        )

    def moves(self, spot: DuelState, leads: Iterable[int]) -> dict[int, int]:
        """The best move at each of these leads, as far as this position can be and its fuel gone could make them."""
        if not self.can_be(spot):
            return {}
        if self.duel:
            reach = leads_of(self.duel.game).reach[self.gone(spot)] + abs(self.duel.game.opening[1])
            leads = (lead for lead in leads if abs(lead) <= reach)
        standings = {lead: (max(lead, 0), *[max(-lead, 0)] * (self.rules.players - 1)) for lead in leads}
        return dict(zip(standings, self.dice(self.position(spot), list(standings.values()), Random(0)), strict=True))

    def by_lead(self, title: str, field: str, moves: Mapping[DuelState, dict[int, int]], span: int) -> Chart:
        """A chart of the moves at some of the leads, with a row for each value of one field of the positions."""
        cells: list[Row] = [
            {"My lead": lead, title: getattr(spot, field), "Best move": move_kind(move, spot.pile, self.rules.max_dice)}
            for spot, by_lead in moves.items()
            for lead, move in by_lead.items()
            if not lead % max(span // CHART_COLUMNS, 1)
        ]
        return Chart("heat", "My lead", title, series="Best move", colours=MOVE_COLOURS, rows=cells)


def _fitting_deck(rules: Rules, given: Mapping[str, Any]) -> dict[str, int]:
    """One bomb drawn, if that does not end the game, and as near to half the deck left as can then be."""
    drawn, others = min(1, rules.ending_bomb - 1), deck_size(rules) - rules.bombs
    bombs = rules.bombs - drawn
    shares = [share for share in range(101) if could_be_left(rules, others * share // 100 + bombs, bombs)]
    return {"bombs_drawn": drawn, "deck_left": min(shares, key=lambda share: abs(share - 50), default=50)}


@question(
    "When should I sprint?",
    main=("rival_pile", "bombs_drawn", "deck_left", "actions_left", "digging_with"),
    presets={"When should a leader dig for the ending bomb?": {"digging_with": 6}, "Any pile": {"digging_with": 0}},
    slow=True,
    defaults=_fitting_deck,
)
def best_moves(
    rules: Rules,
    rival_pile: RivalPile = 2,
    bombs_drawn: BombsDrawn = 1,
    deck_left: Annotated[int, Setting("Cards still in the deck (%)", limits=(0, 100), slider=(10, 70), step=10)] = 50,
    actions_left: ActionsLeft = 1,
    digging_with: Annotated[
        int,
        Setting(
            "Or a leader with this fuel",
            "Above 0, it shows such a leader when the next bomb ends the game, for every size of deck.",
            limits=(0, MAX_PIECES),
            slider=(0, 8),
        ),
    ] = 0,
    span: Span = 60,
) -> Answer:
    best = _Chart(rules)
    if digging_with:
        return _digging(best, DuelState(0, rules.ending_bomb - 1, digging_with, rival_pile, actions_left), span)
    base = DuelState((deck_size(rules) - rules.bombs) * deck_left // 100, bombs_drawn, 1, rival_pile, actions_left)
    best.position(base).check()
    spots = [spot for pile in range(1, rules.max_dice + 1) if best.can_be(spot := base._replace(pile=pile))]
    moves = {spot: best.moves(spot, range(-span, span + 1)) for spot in spots}
    leads = sorted({sign * (span // part) for sign in (-1, 1) for part in (2, 3, 6, 12)} | {0})

    def sprints_with(rival_pile: int) -> Row:
        piles = range(1, rules.max_dice + 1)
        by_pile = {pile: best.moves(base._replace(pile=pile, rival_pile=rival_pile), leads) for pile in piles}
        by_lead = {lead: {pile: each[lead] for pile, each in by_pile.items() if lead in each} for lead in leads}
        return {_standing(lead): _piles(each, rules.max_dice) if each else None for lead, each in by_lead.items()}

    grid = {cards: sprints_with(cards) for cards in sorted({*range(min(rules.max_dice, MOST_ROWS)), rival_pile})}
    rows: list[Row] = [{"Rival holds": cards, **row} for cards, row in grid.items() if any(row.values())]
    gap = max(span // 3, 1)
    standings = {"level": 0, f"{gap} behind": -gap, f"{gap} ahead": gap}
    parts = []
    for name, lead in standings.items():
        if by_pile := {spot.pile: moves[spot][lead] for spot in spots if lead in moves[spot]}:
            never = "never sprint" if max(by_pile) == rules.max_dice else f"wait for more than {max(by_pile)} fuel"
            advice = next((f"sprint with {pile}+ fuel" for pile, move in by_pile.items() if move), never)
            parts.append(f"When {name}, {advice}.")
    shown = [move for by_lead in moves.values() for move in by_lead.values()]
    return Answer(
        f"{' '.join(parts)} Here the deck has {base.fuel_left} cards plus its bombs, and a rival holds {rival_pile}.",
        {"Sprint is best": sum(map(bool, shown)) / len(shown)},
        rows,
        best.by_lead("My fuel", "pile", moves, span),
        best.method,
        chances=("Sprint is best",),
        strategies=best.strategies,
        notice="In the table, find your rival's cards and your lead. Sprint if you hold that much fuel.",
    )


def _standing(lead: int) -> str:
    return f"{abs(lead)} {'ahead' if lead > 0 else 'behind'}" if lead else "Level"


def _piles(moves: dict[int, int], max_dice: int) -> str:
    """The piles with which the best move is a sprint.

    >>> _piles({1: 0, 2: 2, 3: 0, 4: 4, 5: 5}, max_dice=5)
    '2, 4+'
    """
    words = [
        f"{run[0]}+" if run[-1] == max_dice else f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0])
        for run in _runs(moves, bool)
    ]
    return ", ".join(words) or "wait"


def _digging(best: _Chart, base: DuelState, span: int) -> Answer:
    """The leads at which to scavenge for the ending bomb, with the piles of `base` and every size of deck."""
    most = max(best.gone(base) - 1, 0)  # a lead takes at least one fuel
    spots = [spot for fuel in range(most + 1) if best.can_be(spot := base._replace(fuel_left=fuel))] or [base]
    spots = spots[:: (len(spots) - 1) // CHART_COLUMNS + 1]
    best.position(spots[0]).check()
    moves = {spot: best.moves(spot, range(span + 1)) for spot in spots}

    def scavenges(spot: DuelState) -> str | None:
        runs = _runs(best.moves(spot, range(1, span + 1)), lambda move: not move)
        words = [signed(run[0]) + (f" to {signed(run[-1])}" if len(run) > 1 else "") for run in runs]
        return (", ".join(words) or "none") if best.can_be(spot) else None

    rows: list[Row] = [
        {
            "Fuel left": spot.fuel_left,
            "Bomb next": best.position(spot).view.bomb_chance,
            "Dig at a lead of": scavenges(spot),
            "A bomb earlier": scavenges(spot._replace(bombs_drawn=spot.bombs_drawn - 1)),
        }
        for spot in spots
    ]
    middle = spots[len(spots) // 2]
    ahead = {lead: move for lead, move in moves[middle].items() if lead > 0}
    digs = [lead for lead, move in ahead.items() if not move]
    advice = f"Keep scavenging from a lead of {digs[0]}" if digs else f"Sprint at any lead up to {span}"
    return Answer(
        f"{advice}, if the next bomb ends the game. Here you hold {base.pile} fuel against {base.rival_pile}, and the "
        f"deck has {plural(middle.fuel_left, 'card')} plus its bombs.",
        {"Digging is best": len(digs) / max(len(ahead), 1)},
        rows,
        best.by_lead("Fuel left", "fuel_left", moves, span),
        best.method,
        chances=("Bomb next", "Digging is best"),
        strategies=best.strategies,
        notice=f"To dig is to scavenge when you could sprint. Leads are shown up to {span}.",
    )


def _runs(moves: dict[int, int], wanted: Callable[[int], bool]) -> list[list[int]]:
    """The unbroken runs of leads, or of piles, whose best move is a wanted one."""
    return [list(run) for chosen, run in groupby(moves, lambda key: wanted(moves[key])) if chosen]
