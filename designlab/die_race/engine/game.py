"""The course of a race, in the order of the rule sheet."""

from itertools import cycle
from random import Random
from typing import Self

from designlab.die_race.engine import effects
from designlab.die_race.engine.actions import ACT, SCAVENGE, Action, Pass, Pick, Sprint, Task, Use
from designlab.die_race.engine.board import Board, with_item
from designlab.die_race.engine.measures import measures_of
from designlab.die_race.engine.piles import Pile
from designlab.die_race.engine.supplies import Cards, Supply, named
from designlab.die_race.engine.view import View
from designlab.die_race.rules import Rules
from designlab.errors import InputError
from designlab.odds.dice import MAX_DICE
from designlab.play.game import Measures, illegal
from designlab.play.luck import Luck, Seeded
from designlab.words import listing, ordinal, plural

NOT_NOW, END_TURN, LET_IT_BURN = Pass("Not now"), Pass("End my turn"), Pass("Let it burn")
ROLL, DRIVE, STAY = Pass("Roll"), Pass("Drive on"), Pass("Stay where I am")
WINDOW = Task("window")


class Race(Board):
    """A game of Die Race 2000, as a `play.Searchable`. Arrange its cards if need be, and then `begin`."""

    __slots__ = ()

    def begin(self) -> Self:
        for seat in self.setup.fuel_dealt_to:
            self.deck.remove(self.setup.fuel)
            self.hold(seat, self.piles[seat].plus(self.rolled(seat, self.setup.fuel)))
        self.next_turn()
        self.play_on()
        return self

    def legal_actions(self) -> tuple[Action, ...]:
        return self.choices

    def view(self, seat: int) -> View:
        """What one seat may know. Every decision needs one, so for speed it is built as a plain tuple."""
        task = self.task if seat == self.current_player else ACT
        top = self.top and self.top[: self.owed.get(("peek", seat), 0)]
        return tuple.__new__(View, (
            seat, task, self.piles[seat], tuple(self.sizes),
            self.positions, self.leads[seat],
            self.turns, self.turn_seat, self.actions_left,
            self.bombs_drawn, self.bombs_in_deck, len(self.deck) + len(self.top), self.scrap,
            self.dice, self.nitrous,
            self.won_by, self.setup, top, self.stacked, self.longest,
        ))  # fmt: skip

    def apply(self, action: Action) -> None:
        """Make the current player's move, and play on to the next decision."""
        if action not in self.choices:
            raise illegal(action, self.choices)
        self.choices = ()
        if answer := self.answer:
            self.current_player, self.task, self.answer = self.turn_seat, ACT, ()
            answer[0](self, action, *answer[1:])
        elif action is SCAVENGE:
            self.actions_left -= 1
            self.take(self.turn_seat, self.draw())
        elif isinstance(action, Sprint):
            self.actions_left -= 1
            self.pay(self.turn_seat, action.dice)
        elif isinstance(action, Use):
            effects.play(self, self.turn_seat, action)
        self.play_on()

    def play_on(self) -> None:
        """Take the steps that need no decision, until a player must choose or the race ends."""
        while not (self.choices or self.won_by):
            if self.agenda:
                step = self.agenda.pop()
                step[0](self, *step[1:])
            elif self.actions_left:
                self.next_action(self.setup.rivals[self.turn_seat])
                return
            elif not (self.piles[self.turn_seat].after_turn and self.ask_last_call()):
                self.end_turn()
        if self.won_by:
            self.agenda, self.choices = [], ()
            if self.log is not None:
                winners = listing(seat + 1 for seat in self.won_by)
                self.announce(f"Players {winners} share the win." if self.won_by[1:] else f"Player {winners} wins.")

    # Turns

    def next_turn(self) -> None:
        """Start the next player's turn, or stop the race at the turn limit."""
        setup, turns = self.setup, self.turns
        if turns == setup.turn_limit:
            self.stalled, self.won_by = True, self.on_space(max(self.positions))
            self.announce("The turn limit stops the race.")
            return
        seat = self.current_player = self.turn_seat = turns % setup.players
        self.turns, self.turn_over = turns + 1, False
        self.scouts, self.gifts = (), 0
        self.actions_left = setup.first_turn_actions[seat] if turns == seat else setup.actions_per_turn
        if self.owed:
            self.actions_left = max(0, self.actions_left + self.claim("actions", seat))
        if "turn_start" in setup.moments:
            effects.fire(self, "turn_start", seat)

    def end_turn(self) -> None:
        """Fire the rules of a turn's end, which can no longer prolong it, and start the next turn."""
        if "turn_end" in self.setup.moments:
            self.turn_over = True
            self.then((Race.next_turn,))
            effects.fire(self, "turn_end", self.turn_seat)
        else:
            self.next_turn()

    def next_action(self, rivals: tuple[int, ...]) -> None:
        """Ask these rivals, in order, whether they use a card. Then ask the player on turn for an action."""
        for seat in rivals:
            if (cards := self.piles[seat].interrupts) and (uses := effects.offers(self, seat, cards)):
                self.ask(seat, WINDOW, (NOT_NOW, *uses), Race.interrupt, rivals[rivals.index(seat) :])
                return
        pile = self.piles[self.turn_seat]
        self.choices = pile.actions if pile.fuel <= self.setup.max_dice else self.setup.actions(pile)
        if pile.in_turn:
            self.choices += effects.offers(self, self.turn_seat, pile.in_turn)

    def ask_last_call(self) -> bool:
        """Offer any card that would prolong a turn whose actions are spent. It says whether there was one."""
        seat = self.turn_seat
        if not self.turn_over and (uses := effects.offers(self, seat, self.piles[seat].after_turn)):
            self.ask(seat, WINDOW, (END_TURN, *uses), Race.last_call)
        return bool(self.choices)

    def interrupt(self, action: Action, waiting: tuple[int, ...]) -> None:
        if isinstance(action, Use):
            effects.play(self, waiting[0], action)
        else:
            self.next_action(waiting[1:])

    def last_call(self, action: Action) -> None:
        if isinstance(action, Use):
            effects.play(self, self.turn_seat, action)
        else:
            self.turn_over = True

    # Scavenging

    def take(self, seat: int, card: Supply) -> None:
        """Give a drawn card to a player: a bomb explodes, and any other card joins their pile or goes off."""
        if card.effect == "bomb":
            self.scrap += (card,)
            self.explode(seat)
            return
        if self.setup.rolls_when_drawn:
            card = self.rolled(seat, card)
        self.piles[seat] = self.piles[seat].plus(card)
        self.sizes[seat] += 1
        if self.events is not None:
            self.record(seat, "draw", card=card.name)
        if card.moment == "drawn":  # it goes off, and stays only for its fuel
            self.say(seat, f"turns up {card}")
            self.played.append(card)
            self.discard(seat, () if card.fuel else (card,))
            self.then((effects.trigger, card.does, seat))
        elif self.log is not None:
            self.say(seat, "scavenges a card")

    def scavenge_together(self, seat: int, count: int) -> None:
        """Draw several cards at once. A bomb among them takes the others with it."""
        before = self.bombs_in_deck
        cards = [self.draw() for _ in range(min(count, len(self.deck) + len(self.top)))]
        if bombs := before - self.bombs_in_deck:
            self.scrap += tuple(cards)
            if self.log is not None:
                self.say(seat, f"turns up {named(cards)}")
            self.then(*[(Race.explode, seat)] * bombs)
        else:
            for card in cards:
                self.take(seat, card)

    # Bombs

    def explode(self, drawer: int) -> None:
        """Queue all that a bomb does: its house rules, any last sprints, each pile's loss, and perhaps the end."""
        self.bombs_drawn += 1
        self.record(drawer, "bomb")
        if self.log is not None:
            self.say(drawer, f"draws the {ordinal(self.bombs_drawn)} bomb")
        table, hits = (drawer, *self.setup.rivals[drawer]), self.rules.bomb_hits
        if is_last := self.bombs_drawn == self.setup.ending_bomb:
            self.agenda.append((Race.finish, drawer))
        for seat in reversed(table):  # one who is missed loses only the right to keep cards from this bomb
            is_hit = hits == "everyone" or (seat == drawer) == (hits == "drawer")
            self.agenda.append((Race.blast, seat) if is_hit else (Race.claim, "keep", seat))
        if is_last and self.rules.last_sprint:
            self.then(*[(Race.offer_last_sprint, seat) for seat in table])
        if self.rules.after_bomb == "turn_ends" and drawer == self.turn_seat:
            self.actions_left, self.turn_over = 0, True
        if "bomb" in self.setup.moments:
            effects.fire(self, "bomb", drawer)

    def blast(self, seat: int) -> None:
        """Scrap a pile, but for its bomb-proof cards and those that its owner may keep."""
        burning, keeps = self.piles[seat].exposed, self.claim("keep", seat) if self.owed else 0
        if self.bombs_drawn == self.setup.ending_bomb or not (keeps or burning.on_blast):
            self.burn(seat, burning)
        elif keeps:
            effects.pick_cards(self, seat, "keep", burning, keeps, (Race.fight_fire, seat, burning, burning))
        else:
            self.fight_fire(seat, burning, burning)

    def fight_fire(self, seat: int, burning: Pile, unused: Pile, saved: Cards = ()) -> None:
        """Offer a player each Fire Suppression card that is still `unused`, and then scrap what is `burning`."""
        burning = burning.minus(saved) if saved else burning
        if burning.size and unused.on_blast and (uses := effects.offers(self, seat, unused.on_blast)):
            self.ask(seat, Task("bomb"), (LET_IT_BURN, *uses), Race.suppress, seat, burning, unused)
        else:
            self.burn(seat, burning)

    def suppress(self, action: Action, seat: int, burning: Pile, unused: Pile) -> None:
        if isinstance(action, Use):
            effects.show(self, seat, action)
            keeps = effects.portion(action.card.amount, self.rules.suppression_keeps, self.piles[seat].size)
            after = (Race.fight_fire, seat, burning, unused.minus((action.card,)))
            effects.pick_cards(self, seat, "keep", burning, keeps, after)
        else:
            self.burn(seat, burning)

    def burn(self, seat: int, lost: Pile) -> None:
        if self.log is not None and self.piles[seat].size:
            kept = self.piles[seat].size - lost.size
            self.say(
                seat,
                f"loses {named(lost) if lost else 'nothing'}" + (f", and keeps {plural(kept, 'card')}" if kept else ""),
            )
        if lost.size:
            self.discard(seat, lost.cards)
            self.fuel_lost += lost.fuel

    def offer_last_sprint(self, seat: int) -> None:
        if sprints := self.setup.actions(self.piles[seat])[1:]:
            self.ask(seat, Task("last_sprint"), (STAY, *sprints), Race.take_last_sprint, seat)

    def take_last_sprint(self, action: Action, seat: int) -> None:
        if isinstance(action, Sprint):
            self.pay(seat, action.dice)

    # Sprinting

    def pay(self, seat: int, dice: int, picked: Cards = ()) -> None:
        """Have a sprinter pick the fuel to spend, a card at a time while there is a choice, and then sprint."""
        spent, kinds = self.piles[seat].payment(dice, picked)
        if kinds:
            picks = tuple(Pick("Spend", card) for card in kinds)
            self.ask(seat, Task("spend", dice, picked), picks, Race.pay_with, seat, dice, picked)
        else:
            self.sprint(seat, dice, spent)

    def pay_with(self, choice: Pick, seat: int, dice: int, picked: Cards) -> None:
        self.pay(seat, dice, (*picked, choice.card))

    def sprint(self, seat: int, dice: int, spent: Pile) -> None:
        if self.log is not None:
            self.say(seat, f"sprints on {named(spent)}")
        self.played += spent.cards
        self.sprints.append((seat, dice))
        self.dice, self.nitrous = (), 0
        self.discard(seat, spent.used_up)
        if self.setup.before_roll:
            self.prepare_roll(seat, dice, spent)
        else:
            self.roll_dice(seat, dice, spent)

    def prepare_roll(self, seat: int, dice: int, spent: Pile) -> None:
        self.then((Race.roll_dice, seat, dice, spent))
        if self.rules.nitrous_use == "before_roll":
            self.then((Race.improve, seat, ROLL, Task("boost", dice), ("boost",)))
        if "roll" in self.setup.moments:
            effects.fire(self, "roll", seat, (("dice", dice),), spent.used_up)

    def roll_dice(self, seat: int, dice: int, spent: Pile) -> None:
        """Roll a sprint's dice, of which there is at least one. Fuel that lies rolled keeps its faces."""
        if self.owed:
            dice = max(1, dice + self.claim("dice", seat))
            if dice > MAX_DICE:
                raise InputError(
                    f"A house rule or a card makes a sprint of {dice:,} dice, and the limit is {MAX_DICE}."
                )
        shown, can_improve = spent.faces[-dice:], self.piles[seat].on_roll
        if shown:
            self.dice = tuple(sorted(shown + self.roll(seat, dice - len(shown))))
        else:
            faces_matter = can_improve or self.nitrous or self.setup.reads_roll
            self.dice = self.roll(seat, dice, None if faces_matter else self.setup.distance)
        if self.log is not None:
            self.say(seat, f"{'shows' if shown else 'rolls'} {', '.join(map(str, self.dice))}")
        if can_improve:
            self.then((Race.drive, seat, spent))
            moments = ("reroll",) if self.rules.nitrous_use == "before_roll" else ("reroll", "boost")
            self.improve(seat, DRIVE, Task("roll", dice), moments)
        else:
            self.drive(seat, spent)

    def improve(self, seat: int, done: Pass, task: Task, moments: tuple[str, ...]) -> None:
        """Offer the sprinter their rerolls and boosts, or whichever of those `moments` names."""
        if uses := effects.offers(self, seat, self.piles[seat].usable(*moments)):
            self.ask(seat, task, (done, *uses), Race.improve_with, seat, done, task, moments)

    def improve_with(self, action: Action, seat: int, done: Pass, task: Task, moments: tuple[str, ...]) -> None:
        """Use the chosen reroll or boost, and offer the rest. No reroll may follow Nitrous Oxide."""
        if isinstance(action, Use):
            self.then((Race.improve, seat, done, task, ("boost",) if action.card.moment == "boost" else moments))
            effects.play(self, seat, action)

    def drive(self, seat: int, spent: Pile) -> None:
        """Move the sprinter by what the dice score, and fire the rules that follow a sprint."""
        distance, dice = self.setup.distance(self.dice, self.nitrous), len(self.dice)
        self.move(seat, distance, self.setup.stops_at_zero)
        self.record(seat, "sprint", dice=dice, spaces=distance)
        if distance > self.longest[seat]:
            self.longest = with_item(self.longest, seat, distance)
        if self.log is not None:
            self.say(seat, f"drives {plural(distance, 'space')}, to space {self.positions[seat]}")
        if spent.faces:  # solar fuel comes back with a fresh roll
            for card in (card for card in spent if card.effect == "solar" and card in self.piles[seat].cards):
                self.hold(seat, self.piles[seat].minus((card,)).plus(self.rolled(seat, card)))
        if "sprint" in self.setup.moments:
            effects.fire(
                self, "sprint", seat, (("dice", dice), ("distance", distance), ("roll", self.dice)), spent.used_up
            )

    # The end

    def finish(self, drawer: int) -> None:
        """End the race on the bomb that `drawer` drew, and settle who has won."""
        self.won_by, self.final_drawer = self.on_space(max(self.positions)), drawer
        if len(self.won_by) > 1:
            self.announce(f"Players {listing(seat + 1 for seat in self.won_by)} are tied for first.")
            self.won_by = self.break_tie(self.rules.tie_break, self.won_by, drawer)

    def break_tie(self, rule: str, tied: tuple[int, ...], drawer: int) -> tuple[int, ...]:
        """The winners among the `tied` seats under a tie rule. There are several if it leaves them level."""
        match rule:
            case "final_bomb":
                self.say(drawer, "goes out in style")
                return (drawer,)
            case "tied_drawer" if drawer in tied:
                return (drawer,)
            case "later_seat":
                return tied[-1:]
            case "longest_sprint":
                record = max(self.longest[seat] for seat in tied)
                return tuple(seat for seat in tied if self.longest[seat] == record)
            case "next_bomb" if self.bombs_in_deck:  # a double draw can take the spare bomb
                for seat in cycle(seat for seat in (*self.setup.rivals[drawer], drawer) if seat in tied):
                    self.scrap += (card := self.draw(),)
                    self.say(seat, f"turns up {card} in the tie-break")
                    if card.effect == "bomb":
                        return (seat,)
        return tied

    def is_terminal(self) -> bool:
        return bool(self.won_by)

    def winners(self) -> tuple[int, ...]:
        return self.won_by

    def measures(self) -> Measures:
        return measures_of(self)


def deal(rules: Rules, luck: Luck) -> Race:
    """A new race at its first decision, with all its chance taken from `luck`."""
    return Race(rules, luck).begin()


def start(rules: Rules, rng: Random) -> Race:
    """A new race at its first decision, shuffled by `rng`."""
    return deal(rules, Seeded(rng))
