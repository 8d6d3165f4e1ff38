"""One race, from the deal to the blast."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from random import Random

from designlab.doomsday.cards import Card, glossary
from designlab.doomsday.engine.measures import OfCard, OfRace
from designlab.doomsday.engine.zones import Piles, Racer
from designlab.doomsday.moves import ALLOW, END, PLAYS, WAIT, Move, Play, View, player, providers
from designlab.doomsday.rules import Rules
from designlab.play.game import Measures, illegal, rivals_of
from designlab.words import listing, plural


class Race:
    """A game of Doomsday Race. In each turn the driver draws, stows and plays; then each rival may cut in.

    Who is asked for a move depends on public facts alone: anyone with an action left and a card in reach is
    asked, even if passing is all that they can do. So being asked gives no face-down card away.
    """

    def __init__(self, rules: Rules, rng: Random) -> None:
        self.rules, self.glossary = rules, glossary(rules.deck)
        self.log: list[str] | None = None
        self.piles = Piles(rules, rng, self._tell)
        self.racers = [Racer() for _ in range(rules.players)]
        self._rivals = [rivals_of(seat, rules.players) for seat in range(rules.players)]
        self.standings: list[tuple[int, ...]] = [(0,) * rules.players]
        self.turns = self.driver = self.current_player = 0
        self.stalled = self.over = False
        self.played: list[Play] = []
        self.pending: list[Play] = []
        self._to_stow = 0
        self._to_play: list[int] = []
        self._to_respond: list[int] = []
        self._legal: tuple[Move, ...] | None = None
        self._totals: defaultdict[str, int] = defaultdict(int)
        self._taken_by_turn: list[int] = []
        self._first_drawers: dict[str, list[int]] = {name: [] for name in self.glossary.cards}
        for seat in range(rules.players):
            self._draw(seat, rules.opening_hand)
        self._move_on()

    # The protocol

    def is_terminal(self) -> bool:
        return self.over

    def legal_actions(self) -> tuple[Move, ...]:
        if self._legal is None:
            self._legal = () if self.over else self._moves(self.current_player)
        return self._legal

    def apply(self, action: Move) -> None:
        if not isinstance(action, Move) or action not in self.legal_actions():
            raise illegal(action, self.legal_actions())
        self._legal = None
        if action.kind == "stow":
            self._stow(action.card)
        elif action.card:
            self._announce(self.current_player, action)
        else:
            del (self._to_respond if self.pending else self._to_play)[0]
        self._move_on()

    def view(self, seat: int) -> View:
        racers, piles = self.racers, self.piles
        return View(
            rules=self.rules,
            glossary=self.glossary,
            seat=seat,
            hand=tuple(racers[seat].hand),
            dashboard=tuple(racers[seat].dashboard),
            driver=self.driver,
            turn=self.turns,
            speeds=self.standings[-1],
            tanks=tuple([len(racer.tank) for racer in racers]),
            actions=tuple([racer.actions for racer in racers]),
            hand_sizes=tuple([len(racer.hand) for racer in racers]),
            dashboard_sizes=tuple([len(racer.dashboard) for racer in racers]),
            deck=len(piles.deck),
            discards=tuple(piles.discards),
            runouts=piles.runouts,
            played=tuple(self.played),
            pending=tuple(self.pending),
            over=self.over,
        )

    def winners(self) -> list[int]:
        by_tank = self.rules.tie_break == "most_tp"
        ranks = [(racer.speed, len(racer.tank) if by_tank else 0) for racer in self.racers]
        return [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]

    def measures(self) -> Measures:
        totals, winners = self._totals, self.winners()
        measures: Measures = {OfRace.TP_SPENT: totals[OfRace.TP_SPENT]}
        measures[OfRace.TP_LEFT] = sum(len(racer.tank) for racer in self.racers)
        if self.piles.held_out:
            measures[OfRace.HELD_OUT] = self.piles.held_out[0]
        if len(taken := self._taken_by_turn[self.rules.players :]) > 1:  # not the first round, nor the last turn
            measures[OfRace.DRAWN] = (taken[-1] - taken[0]) / (len(taken) - 1)
        for name, card in self.glossary.cards.items():
            measures[OfCard.PLAYS(name)] = totals[OfCard.PLAYS(name)]
            if card.needs:
                measures[OfCard.PROXIES(name)] = totals[OfCard.PROXIES(name)]
            if drawers := self._first_drawers[name]:
                wins = sum(seat in winners for seat in drawers)
                measures[OfCard.WINS(name)] = wins / (len(drawers) * len(winners))
        return measures

    def components(self) -> Counter[Hashable]:
        cards: Counter[Hashable] = Counter(self.piles.deck + self.piles.discards + self.piles.removed)
        cards.update(play.card for play in self.pending)
        for racer in self.racers:
            cards.update(racer.hand + racer.dashboard + racer.tank)
        return cards

    # Who may do what

    def _move_on(self) -> None:
        """Take the steps that need no decision, until a player must choose or the race ends."""
        while not self.over:
            asked = self._to_respond if self.pending else self._to_play
            if self.piles.exploded:
                self._finish()
            elif not asked and self.pending:
                self._resolve()
            elif not asked:
                self._next_turn()
            elif self._to_stow or self._may_act(asked[0]):
                self.current_player = asked[0]
                return
            else:
                del asked[0]

    def _in_reach(self, seat: int) -> tuple[Sequence[str], Sequence[str]]:
        """The cards that this seat may use now: from the hand, and from the dashboard."""
        racer = self.racers[seat]
        if seat == self.driver:
            return racer.hand, racer.dashboard if self.rules.own_dashboard else ()
        return racer.hand if self.rules.off_turn_hand else (), racer.dashboard

    def _may_act(self, seat: int) -> bool:
        return self.racers[seat].actions > 0 and any(self._in_reach(seat))

    def _moves(self, seat: int) -> tuple[Move, ...]:
        racer, cards = self.racers[seat], self.glossary.cards
        if self._to_stow:
            return tuple([Move("stow", name) for name in dict.fromkeys(racer.hand)])
        responding = bool(self.pending)
        moves = [
            Move(kind, name, target)
            for kind, names in zip(PLAYS, self._in_reach(seat), strict=True)
            for name in dict.fromkeys(names)
            if (cards[name].effect == "negate") == responding and cards[name].cost <= len(racer.tank)
            if not cards[name].needs or providers(self.played, cards[name].needs, seat, self.rules.proxy)
            for target in self._targets(seat, cards[name])
        ]
        return (*moves, ALLOW if responding else END if seat == self.driver else WAIT)

    def _targets(self, seat: int, card: Card) -> Sequence[int | None]:
        if card.effect not in ("slow", "siphon"):
            return (None,)
        if card.effect == "slow" and self.rules.attack_target == "driver":
            return () if seat == self.driver else (self.driver,)
        return self._rivals[seat]

    # The turn

    def _next_turn(self) -> None:
        rules, seat = self.rules, self.turns % self.rules.players
        bomb_is_due = self.piles.time_up and (rules.ending == "finish_turn" or seat == 0)
        if bomb_is_due or self.turns == rules.turn_limit:
            self.stalled = not bomb_is_due
            self._finish()
            return
        self._taken_by_turn.append(self.piles.taken)
        racer = self.racers[seat]
        self._clear_dashboard(seat)
        self.turns += 1
        self.driver, self.played, racer.actions = seat, [], rules.actions
        self._tell(f"Turn {self.turns}: {player(seat)} drives.")
        self._draw(seat, rules.hand_size - len(racer.hand))
        self._to_stow = min(rules.dashboard_cards, len(racer.hand))
        self._to_play = [seat, *self._rivals[seat]]

    def _clear_dashboard(self, seat: int) -> None:
        racer = self.racers[seat]
        unused, racer.dashboard = racer.dashboard, []
        banked = self._room(racer, len(unused) if self.rules.dashboard_to_tank == "each" else len(unused[:1]))
        racer.tank += unused[:banked]
        self.piles.discards += unused[banked:]
        if banked:
            self._tell(f"{player(seat)} moves {plural(banked, 'dashboard card')} to the tank.")
        if unused[banked:]:
            self._tell(f"{player(seat)} discards {listing(unused[banked:])} from the dashboard.")

    def _draw(self, seat: int, count: int) -> None:
        for _ in range(count):
            first_pass = not self.piles.runouts
            if card := self.piles.take():
                self.racers[seat].hand.append(card)
                if first_pass:
                    self._first_drawers[card].append(seat)

    def _stow(self, name: str) -> None:
        racer = self.racers[self.driver]
        racer.hand.remove(name)
        racer.dashboard.append(name)
        self._to_stow -= 1
        if not self._to_stow:
            self._tell(f"{player(self.driver)} puts {plural(len(racer.dashboard), 'card')} on the dashboard.")

    def _finish(self) -> None:
        self.over = True
        for seat, racer in enumerate(self.racers):
            self._accelerate(seat, self.rules.tp_speed * len(racer.tank))
        self._tell("The turn limit stops the race." if self.stalled else "The bomb goes off.")

    # Playing a card

    def _announce(self, seat: int, move: Move) -> None:
        racer, card = self.racers[seat], self.glossary.cards[move.card]
        (racer.hand if move.kind == "play" else racer.dashboard).remove(card.name)
        racer.actions -= 1
        self._spend(racer, card.cost)
        self._totals[OfCard.PLAYS(card.name)] += 1
        if by_proxy := bool(card.needs) and seat not in providers(self.played, card.needs, seat, self.rules.proxy):
            self._totals[OfCard.PROXIES(card.name)] += 1
        can_be_negated = self.glossary.negations and (self.rules.counter_negation or not self.pending)
        self._to_respond = list(self._rivals[seat]) if can_be_negated else []
        self.pending.append(Play(seat, move.card, move.target))
        if self.log is not None:
            how = ("" if move.target is None else f" on {player(move.target)}") + (" by proxy" if by_proxy else "")
            self._tell(f"{player(seat)} {'plays' if move.kind == 'play' else 'turns up'} {card.name}{how}.")

    def _resolve(self) -> None:
        """Settle the pending cards, last first. Each that stands negates the one before it, and all are discarded."""
        stands = True
        while self.pending:
            play = self.pending.pop()
            card = self.glossary.cards[play.card]
            if stands or self.rules.negation_stops == "effect":
                self.played.append(play)
                self._accelerate(play.seat, card.speed)
            if stands:
                self._take_effect(play, card)
            else:
                self._tell(f"{player(play.seat)}'s {card.name} is negated.")
            self.piles.discards.append(card.name)
            stands = not stands

    def _take_effect(self, play: Play, card: Card) -> None:
        racer, amount = self.racers[play.seat], card.amount
        victims = self._rivals[play.seat] if play.target is None else (play.target,)
        match card.effect:
            case "burn":
                self._accelerate(play.seat, amount * self._spend(racer, len(racer.tank)))
            case "slow" | "slow_all":
                for victim in victims:
                    self._accelerate(victim, -amount)
            case "gain_tp":
                self._refuel(racer, amount)
                self._tell(f"{player(play.seat)} now has {len(racer.tank)} TP.")
            case "siphon":
                theirs = self.racers[victims[0]].tank
                taken = self._room(racer, min(amount, len(theirs)))
                racer.tank += [theirs.pop() for _ in range(taken)]
                self._tell(f"{player(play.seat)} takes {taken} TP from {player(victims[0])}.")
            case "draw":
                self._draw(play.seat, min(amount, self.rules.hand_size - len(racer.hand)))

    def _accelerate(self, seat: int, change: int) -> None:
        """Change a player's speed, but not below 0."""
        racer = self.racers[seat]
        if change := max(change, -racer.speed):
            racer.speed += change
            self.standings.append(tuple([each.speed for each in self.racers]))
            self._tell(f"{player(seat)} {'speeds up' if change > 0 else 'slows'} to {racer.speed}.")

    # The tank

    def _room(self, racer: Racer, wanted: int) -> int:
        """How much of this TP fits in the tank."""
        return min(wanted, self.rules.tank_size - len(racer.tank))

    def _refuel(self, racer: Racer, amount: int) -> None:
        for _ in range(self._room(racer, amount)):
            if card := self.piles.take_for_tank():
                racer.tank.append(card)

    def _spend(self, racer: Racer, tp: int) -> int:
        pile = self.piles.discards if self.rules.spent_tp == "discarded" else self.piles.removed
        pile += [racer.tank.pop() for _ in range(tp)]
        self._totals[OfRace.TP_SPENT] += tp
        return tp

    def _tell(self, event: str) -> None:
        if self.log is not None:
            self.log.append(event)
