"""Any position of the real game as a designer would describe it, and the best advice there is for one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property, partial
from itertools import accumulate
from random import Random

from designlab.die_race.bots.self_taught import SelfTaught
from designlab.die_race.engine.actions import ACT, SCAVENGE, Sprint, Use
from designlab.die_race.engine.bombs import check_bombs, could_be_left, deck_size
from designlab.die_race.engine.race import Race
from designlab.die_race.engine.setup import setup_for
from designlab.die_race.engine.sprints import sprint_distance
from designlab.die_race.engine.supplies import Cards, Pile, Supply
from designlab.die_race.engine.view import View
from designlab.die_race.rules import Rules
from designlab.die_race.solvers import general
from designlab.die_race.solvers.basic import DuelState
from designlab.die_race.solvers.duel import BY_THE_DUEL_SOLVER, duel_game, solve_duel
from designlab.die_race.solvers.position import options
from designlab.errors import InputError, NotCovered, unknown
from designlab.model import Method
from designlab.model.cache import Store
from designlab.odds.sprints import MAX_NITROUS
from designlab.play.adviser import Advice, advise_on
from designlab.play.game import Bot, ready, rivals_of
from designlab.words import number, ordinal, plural

COACH_GAMES = 1_000
COACHED: Store[Advice] = Store("coached", keep=256, on_disk=False)


@dataclass(frozen=True)
class Position:
    """A position of the real game, as the player who is to move would describe it.

    `leads` and `rival_piles` have a number for each rival, in the order that they play.
    """

    rules: Rules
    fuel: int
    leads: tuple[int, ...]
    rival_piles: tuple[int, ...]
    cards_left: int
    """In the deck, but for bombs."""
    bombs_drawn: int
    actions_left: int
    held: Cards = ()
    """My supply cards."""
    scrapped: Cards | None = None
    """The supply cards in the scrap yard, if they are known."""
    seat: int = 0
    space: int = 0
    """Mine, unless a lead needs more."""
    bombs_returned: int = 0
    faces: tuple[int, ...] = ()
    """Of my plain fuel, if it lies rolled."""
    turn: int = 0
    """Which of my turns it is, if that is known."""

    @cached_property
    def view(self) -> View:
        """The position as I see it. Fuel whose dice are not given lies unrolled."""
        rules, setup, turned = self.rules, setup_for(self.rules), self.rules.players - self.seat
        bombs = rules.bombs - self.bombs_drawn + self.bombs_returned
        fuel = [setup.fuel.showing((face,)) for face in self.faces] or [setup.fuel] * self.fuel
        sizes, spaces = (len(self._mine), *self.rival_piles), self._spaces
        return View(
            self.seat,
            ACT,
            Pile(sorted((*fuel, *self.held), key=setup.number)),
            pile_sizes=sizes[turned:] + sizes[:turned],
            positions=spaces[turned:] + spaces[:turned],
            turn=min((self.my_turn - 1) * rules.players + self.seat + 1, rules.turns_allowed),
            turn_seat=self.seat,
            actions_left=self.actions_left,
            bombs_drawn=self.bombs_drawn,
            bombs_in_deck=bombs,
            deck_size=self.cards_left + bombs,
            scrap=(setup.bomb,) * (rules.bombs - bombs) + self._known_scrap,
            setup=setup,
            stacked=rules.bomb_spacing == "one_per_pile" and not self.bombs_returned,
        )

    @cached_property
    def _unseen(self) -> tuple[Race, list[Supply]]:
        """The race as far as I see it, and the cards other than bombs that I do not."""
        unseen = Counter(self.view.setup.deck) - Counter((*self._mine, *self._known_scrap))
        return Race.seen_as(self.view), [card for card in unseen.elements() if card.effect != "bomb"]

    def __call__(self, rng: Random) -> Race:
        """A race in this position, with whatever is not known dealt at random."""
        view, race, unseen = self.view, self._unseen[0].copy(rng.getrandbits(60)), self._unseen[1][:]
        rng.shuffle(unseen)
        unseen.sort(key=lambda card: card.can_be_held)
        race.deal_to(self.seat, view.pile, rng)
        for rival in rivals_of(self.seat, self.rules.players):
            race.deal_to(rival, [unseen.pop() for _ in range(view.pile_sizes[rival])], rng)
        if not all(card.can_be_held for card in unseen[:1]):
            rng.shuffle(unseen)
        deck = unseen[: self.cards_left] + [view.setup.bomb] * view.bombs_in_deck
        race.lay(deck, [*view.scrap, *unseen[self.cards_left :]])
        return race.ask_for_action()

    def __reduce__(self) -> tuple[object, ...]:
        return Position, tuple(getattr(self, field.name) for field in fields(self))

    def check(self) -> None:
        """Refuse a position that no game comes to, with the reason."""
        rules, verbs = self.rules, self.rules.verbs
        check_bombs(rules, self.bombs_drawn)
        if self.bombs_returned > (self.bombs_drawn if "return_scrap" in verbs else 0):
            raise InputError("A bomb can be back in the deck only if it was drawn, and a card returns scrap.")
        if self.seat >= rules.players:
            raise InputError(f"A game for {rules.players} has no seat {self.seat + 1}.")
        if (
            self.actions_left > (most := max(rules.actions_per_turn, *rules.first_turn_actions, 0))
            and "actions" not in verbs
        ):
            raise InputError(f"A turn has {plural(most, 'action')}, so there cannot be {self.actions_left} left.")
        if self.faces and (
            rules.roll_fuel == "at_sprint" or len(self.faces) != self.fuel or set(self.faces) - set(rules.die_faces)
        ):
            raise InputError("Rolled dice are for rules that roll fuel when it is drawn: one face for each plain fuel.")
        if self._scrap_size < len(self.scrapped or ()):
            placed = self.cards_left + len(self._mine) + sum(self.rival_piles) + len(self.scrapped or ())
            raise InputError(
                f"The game has {plural(rules.cards - rules.bombs, 'card')} beside the bombs, but this position "
                f"needs {placed}."
            )
        deck = Counter(setup_for(rules).deck)
        for card, copies in (Counter((*self._mine, *self._known_scrap)) - deck).items():
            raise InputError(
                f"My pile and the scrap yard need {copies + deck[card]} × {card}, but the game has {deck[card]}."
            )
        if self.cards_left > (dealt := deck_size(rules) - rules.bombs) and "return_scrap" not in verbs:
            raise InputError(f"The deck starts with {plural(dealt, 'card')} beside the bombs, so no more can be left.")
        view = self.view
        if view.stacked and not could_be_left(rules, view.deck_size, view.bombs_in_deck):
            raise InputError(
                f"With a bomb in each pile, {view.deck_size} cards cannot hold {view.bombs_in_deck} bombs."
            )
        if (
            rules.past_the_end != "keep_counting"
            and max(view.positions) + (rules.past_the_end == "first_wins") > rules.last_space
        ):
            raise InputError(f"No race goes on with a vehicle on space {max(view.positions)}: the track ends.")
        if (driven := sum(view.positions) - sum(rules.by_seat("head_start"))) > (reach := self._reach()):
            raise InputError(
                f"Those leads are impossible: they take {driven:,} spaces, and the {plural(self._scrap_size, 'card')} "
                f"spent by my {ordinal(self.my_turn)} turn can have scored {number(reach)} at most."
            )
        if max(view.positions) - max(rules.by_seat("head_start")) > (reach := self._reach_of_one()):
            raise InputError(
                f"Those leads are impossible: by my {ordinal(self.my_turn)} turn nobody can have driven more than "
                f"{number(reach)} spaces. If it is later than that, say which of my turns it is."
            )

    @property
    def my_turn(self) -> int:
        """Which of my turns it is, from 1. If that was not given, it is guessed from the cards drawn."""
        rules, drawn = self.rules, deck_size(self.rules) - self.rules.bombs - self.cards_left + self.bombs_drawn
        if drawn + self.actions_left <= sum(rules.by_seat("first_turn_actions")[: self.seat + 1]):
            return self.turn or 1
        return self.turn or max(1, drawn // (rules.actions_per_turn * rules.players)) + 1

    @property
    def _mine(self) -> Cards:
        return (setup_for(self.rules).fuel,) * self.fuel + self.held

    @property
    def _scrap_size(self) -> int:
        return self.rules.cards - self.rules.bombs - self.cards_left - len(self._mine) - sum(self.rival_piles)

    @property
    def _known_scrap(self) -> Cards:
        if self.scrapped is None:
            return ()
        return self.scrapped + (setup_for(self.rules).fuel,) * (self._scrap_size - len(self.scrapped))

    @property
    def _spaces(self) -> tuple[int, ...]:
        mine = max(self.space, *self.leads, 0)
        return mine, *(mine - lead for lead in self.leads)

    def _reach(self) -> float:
        """At least as far as all the vehicles together can have gone by now.

        That is what the cards in the scrap yard can have scored, and any that a card among them put back in the deck,
        and a sprint on solar fuel with every action so far.
        """
        rules, deck, spent = self.rules, setup_for(self.rules).deck, self._scrap_size
        recyclers = sum(card.effect == "return_scrap" for card in (deck if self.scrapped is None else self.scrapped))
        if rules.verbs & {"move", "dice"} or min(rules.die_faces) < 0 or (spent and recyclers > 1):
            return float("inf")
        fuels, solar = sorted(card.fuel for card in deck), sum(card.fuel for card in deck if card.effect == "solar")
        fuel = sum(fuels[::-1][:spent]) + solar * spent + (sum(fuels) * (1 + solar) if spent and recyclers else 0)
        nitrous = min(sum(card.amount for card in deck if card.effect == "nitrous"), MAX_NITROUS) if spent else 0
        sprints = range(1, min(max(fuel, solar), rules.max_dice) + 1)
        furthest = [0, *(sprint_distance(rules, dice, nitrous=nitrous).outcomes[-1] for dice in sprints)]
        actions = self.my_turn * rules.players * rules.actions_per_turn * (2 if "actions" in rules.verbs else 1)
        return fuel * max((furthest[dice] / dice for dice in sprints), default=0) + actions * max(furthest[: solar + 1])

    def _reach_of_one(self) -> float:
        """At least as far as one vehicle can have gone, with the best cards, rolls and share of sprints."""
        rules, deck = self.rules, setup_for(self.rules).deck
        gifts = [
            effect for effect in setup_for(rules).effects if effect.do in ("move", "dice", "draw", "steal", "actions")
        ]
        if any(each.do != "actions" or each.when != "played" or each.uses for each in gifts):
            return float("inf")
        cards = deck * (1 + 2 * sum(card.effect == "return_scrap" for card in deck))

        def total(do: str) -> int:
            return sum(max(card.amount, 0) for card in cards if card.does.do == do)

        actions = self.my_turn * max(rules.actions_per_turn, *rules.first_turn_actions, 0) + total("actions")
        spare = self.my_turn * sum(card.amount - 1 for card in deck if card.effect == "double_draw")
        fuels = [0, *accumulate(sorted((card.fuel for card in cards), reverse=True))]
        solar, nitrous = sum(card.fuel for card in deck if card.effect == "solar"), min(total("nitrous"), MAX_NITROUS)
        dice = range(1, min(rules.max_dice, max(fuels[-1], 1)) + 1)
        furthest = {n: sprint_distance(rules, n, nitrous=nitrous).outcomes[-1] for n in dice}

        def reach(sprints: int) -> float:
            fuel = fuels[min(actions - sprints + spare + sum(rules.starting_fuel), len(cards))] + solar * sprints
            return min(sprints * max(furthest.values()), fuel * max(spaces / n for n, spaces in furthest.items()))

        return max(map(reach, range(actions + 1)))


def cards_named(rules: Rules, text: str) -> Cards:
    """Supply cards from a list of their names, each as often as it is there. One word that only it has will do."""
    known = {card.name.casefold(): Supply.of(card, rules.max_dice) for card in rules.supplies}
    words = Counter(word for name in known for word in set(name.split()))
    known = {word: card for name, card in known.items() for word in name.split() if words[word] == 1} | known
    names = [
        name for part in re.split(r"[,;\n]", text) if (name := " ".join(part.split())) and name.casefold() != "none"
    ]
    for name in names:
        if name.casefold() not in known:
            raise unknown("supply card", name, [card.name for card in rules.supplies])
    return tuple(known[name.casefold()] for name in names)


def best_advice(view: View, sample: Callable[[Random], Race], bot: Bot, games: int, seed: int) -> Advice:
    """Each move's chance to win, in the position of this view, whose hidden cards `sample(rng)` deals.

    It is simulated with `bot` playing on. For the best players, the duel solver comes first, and then the general
    solver if no card is hidden.
    """
    rules, seat = view.rules, view.seat
    if bot != SelfTaught():
        return advise_on(sample, ready(bot, rules), games, seed)
    with suppress(NotCovered):
        spot = duel_game(rules).state_of(view)
        worth = {Sprint(move) if move else SCAVENGE: wins for move, wins in options(rules, spot, view.lead).items()}
        return Advice.exact(worth, BY_THE_DUEL_SOLVER)
    if rules.cards == rules.fuel + rules.bombs and rules.roll_fuel == "at_sprint" and "peek" not in rules.verbs:
        with suppress(NotCovered):
            race = sample(Random(seed))
            values = general.solution(race.copy, general.QUICK_STEPS).options(race)
            worth = {action: value[seat] for action, value in values.items()}
            return Advice.exact(worth, Method.solved("the chance to win, by the general solver"))
    return advise_on(sample, SelfTaught().for_rules(rules), games, seed)


class MoveChooser:
    """Says whether to scavenge or sprint in many positions, by the duel solver or else the self-taught player."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.duel = rules, None
        with suppress(NotCovered):
            self.duel = solve_duel(rules)

    def dice(self, at: Position, standings: Iterable[tuple[int, ...]], rng: Random) -> list[int]:
        """The dice to sprint with, or 0 to scavenge, for each of the `standings`: every vehicle's space, mine first."""
        if self.duel:
            spot = DuelState(at.cards_left, at.bombs_drawn, at.fuel, at.rival_piles[0], at.actions_left)._asdict()
            return [self.duel.best_move(**spot, lead=mine - theirs) for mine, theirs in standings]
        race, player, moves = at(rng), SelfTaught().for_rules(self.rules), []
        actions = [action for action in race.legal_actions() if not isinstance(action, Use)]
        race.write(choice_count=len(actions))
        for spaces in standings:
            race.write(positions=spaces)
            moves.append(getattr(actions[player.choose(race)], "dice", 0))
        return moves


def coach(race: Race) -> Advice:
    """The hint for the player to move at the play table, from their view alone. It is kept for the review."""
    view, sample = race.view(race.current_player), partial(race.redeal, race.current_player)
    return COACHED.get((race.rules, race.key()), lambda: best_advice(view, sample, SelfTaught(), COACH_GAMES, seed=1))
