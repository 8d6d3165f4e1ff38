"""The luck in a race, so that it can be taken out of the wins (a control variate, as in AIVAT).

With any guess V at a seat's chance to win, the luck of one draw or roll is

    V(what came) - the average of V over all that could have come

and a game's luck is the sum of those. Each term averages 0 whatever V is, since the chances are the true ones. So
`win - luck` has the same average as `win`; a good V makes it far less noisy, and a poor one only saves less. For the
same reason V may be shown rough sketches of the positions, and a draw or a roll may be left out.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from math import comb
from random import Random
from typing import Any, NamedTuple

import numpy as np

from designlab.die_race.bots.chances import FUEL, MOVE, NITROUS, TRAITS, Sketches, shipped_guess, traits_of, win_chances
from designlab.die_race.bots.forecast import ME, forecast_for
from designlab.die_race.bots.planning import planner_for
from designlab.die_race.bots.strong import EXACT_REROLLS
from designlab.die_race.engine.game import Race
from designlab.die_race.engine.piles import PILES_REMEMBERED, Pile
from designlab.die_race.engine.setup import Setup
from designlab.die_race.rules import Rules
from designlab.die_race.scoring import Scoring
from designlab.odds.dice import every_roll
from designlab.odds.sprints import MAX_NITROUS
from designlab.play.luck import Roll, Seeded
from designlab.play.network import Array

Guess = Callable[[Setup, Sketches], Array]
"""Each seat's chance to win in each position."""
MOST_ROLLS = 3_100
"""Dice that can fall in more ways than this, as eleven ordinary ones can, are left out."""
MOST_OUTCOMES = 60_000
"""So many are sketched at a time, or those of one game."""
BOMB = 0
"""The first kind of card."""


class RollOdds(NamedTuple):
    """What some dice can be worth, in spaces, with the chance of each."""

    values: Array
    chances: Array
    place_of: dict[Roll, int]
    """Where each roll's worth is among the `values`."""


class Note(NamedTuple):
    """The table just before a draw or a roll by `seat`, and the place of what came among the outcomes."""

    came: int
    seat: int
    turn_seat: int
    actions_left: int
    bombs_drawn: int
    turn: int
    risk: float = 0
    """For a draw, the chance of a bomb."""
    spaces: float = 0
    """What house rules add to the seat's lead: at a bomb, if this is a draw, or else after the sprint."""
    my_keeps: float = 0
    rival_keeps: float = 0
    fuel: int = 0
    """For fuel that is rolled as it is drawn, its dice."""
    nitrous_spent: int = 0


class Catalogue:
    """The kinds of card, the piles and the rolls of one set of rules, as numbers."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.planner, self.forecast = setup, planner_for(setup), forecast_for(setup)
        kinds = {card: (traits_of(card), card.moment == "drawn") for card in setup.deck if card.effect != "bomb"}
        distinct = [((0.0,) * len(TRAITS), False), *dict.fromkeys(kinds.values())]
        self.kind_of = {card: distinct.index(kinds[card], 1) if card in kinds else BOMB for card in set(setup.deck)}
        self.traits = np.array([traits for traits, _ in distinct], np.float32)
        self.moves_at_once = self.traits[:, MOVE] * [at_once for _, at_once in distinct]
        self.pile = lru_cache(PILES_REMEMBERED)(self._pile)
        self.odds = partial(roll_odds, self.planner.scoring, self.planner.most)

    def _pile(self, pile: Pile) -> tuple[float, ...]:
        """Its traits, how far above average it lies rolled, and the traits of what a bomb would leave of it."""
        hand, left = self.planner.hand(pile), list(pile.minus(pile.exposed.cards))
        left += sorted(pile.exposed, key=lambda card: -card.fuel)[: 2 * len(pile.on_blast)]
        held, kept = (
            [*map(sum, zip((0,) * len(TRAITS), *map(traits_of, cards), strict=True))] for cards in (pile, left)
        )
        return *held, hand.distance - self.planner.odds(hand.dice, hand.nitrous)[0], *kept


@lru_cache(maxsize=2048)
def roll_odds(
    scoring: Scoring, most_dice: int, dice: int, lying: Roll, nitrous: int, may_reroll: bool
) -> RollOdds | None:
    """What so many dice can be worth, beside those that are `lying` there already; None if there are too many rolls."""
    sides = Counter(sorted(scoring.faces))
    if comb(dice + len(sides) - 1, dice) > MOST_ROLLS:
        return None
    worth, ways = {}, Counter[int]()
    for roll, count in every_roll(dice, sides):
        shown = tuple(sorted(lying + roll))[-max(most_dice, dice) :]
        if may_reroll and max(dice, len(sides)) <= EXACT_REROLLS:
            worth[roll] = round(scoring.pool(len(shown), nitrous, 1).keeps(shown)[0][1])
        else:
            worth[roll] = scoring.distance(shown, nitrous)
        ways[worth[roll]] += count
    places = {value: place for place, value in enumerate(ways)}
    chances = np.array([count / ways.total() for count in ways.values()])
    return RollOdds(np.array(list(ways), np.float32), chances, {roll: places[worth[roll]] for roll in worth})


catalogue_for = lru_cache(maxsize=32)(Catalogue)


class NotingLuck(Seeded):
    """The same luck as `Seeded`, with a note of the table at each draw from the deck and each roll."""

    race: Race
    catalogue: Catalogue

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.notes: list[tuple[Any, ...]] = []
        """Each is a `Note`'s fields, the vehicles' spaces, and the cards of each kind in the deck."""
        self.piles: list[Pile] = []
        self.odds: list[RollOdds | None] = []
        self._deck: list[Any] = []
        self._counts: list[int] = []
        self._stacked_risk = 0.0

    def draw(self, stream: str, pile: list[Any]) -> Any:
        race = self.race
        if stream == "bombs":  # a stacked deck settles first whether it is a bomb, and then which card
            self._stacked_risk = sum(pile) / len(pile)
        if stream != "deck" or race.won_by:
            return super().draw(stream, pile)
        counts = self._deck_counts()
        risk = self._stacked_risk if race.stacked else counts[BOMB] / len(pile)
        card = super().draw(stream, pile)
        kind, spaces, my_keeps, rival_keeps = self.catalogue.kind_of[card], 0.0, 0.0, 0.0
        if "bomb" in race.setup.moments:
            forecast = self.catalogue.forecast
            spaces, *_, my_keeps, rival_keeps = forecast.gains(
                "bomb", ME, forecast.situation(race.turn_seat, race.facts())
            )
        self._note(kind, race.turn_seat, (risk, spaces, my_keeps, rival_keeps, 0, 0), None, counts)
        counts[kind] -= 1
        return card

    def roll(self, stream: str, faces: Roll, dice: int, worth: object = None) -> Roll:
        race, shown, setup = self.race, super().roll(stream, faces, dice), self.race.setup
        is_reroll = stream == "aside"
        seat = race.sprints[-1][0] if is_reroll else setup.dice_streams.index(stream)
        pile, spaces, fuel, spent = race.piles[seat], 0.0, 0, 0
        if setup.rolls_when_drawn and not is_reroll:
            odds, fuel = self.catalogue.odds(dice, pile.faces, 0, False), dice
        else:
            lying, may_reroll = race.dice if is_reroll else (), False
            if pile.on_roll:
                may_reroll = not is_reroll and bool(pile.usable("reroll"))
                if dice + len(lying) >= 3 or race.bombs_drawn + 1 == setup.ending_bomb:
                    spent = sum(card.amount for card in pile.usable("boost"))
            odds = self.catalogue.odds(dice, lying, min(race.nitrous + spent, MAX_NITROUS), may_reroll)
            if "sprint" in setup.moments:
                forecast = self.catalogue.forecast
                situation = forecast.situation(seat, race.facts())
                spaces = forecast.gains("sprint", ME, situation, dice + len(lying)).spaces
        if odds and dice:
            self._note(odds.place_of[shown], seat, (0, spaces, 0, 0, fuel, spent), odds, self._deck_counts())
        return shown

    def _note(self, came: int, seat: int, more: tuple[float, ...], odds: RollOdds | None, counts: list[int]) -> None:
        race = self.race
        turn = race.turn_seat, race.actions_left, race.bombs_drawn, race.turns
        self.notes.append((came, seat, *turn, *more, *race.positions, *counts))
        self.piles += race.piles
        self.odds.append(odds)

    def _deck_counts(self) -> list[int]:
        """The cards of each kind in the deck. They are counted afresh only if something else has changed it."""
        deck = self.race.deck
        if deck is not self._deck or len(deck) != sum(self._counts):
            kinds = Counter(map(self.catalogue.kind_of.__getitem__, deck))
            self._deck, self._counts = deck, [kinds[kind] for kind in range(len(self.catalogue.traits))]
        return self._counts


class Outcomes:
    """Every way that each noted draw and roll of some races could have gone, with a sketch of the position after it.

    Each outcome has its `event` (the number of its note), its `chance`, whether it `came`, and a row of `sketches`.
    Where the race would be `over`, `winners` has each seat's share. Each event has its `game`.
    """

    def __init__(self, races: Sequence[Race]) -> None:
        self.setup = setup = races[0].setup
        self._catalogue = catalogue = catalogue_for(setup.usual_start)
        noted: list[Any] = [race.luck for race in races]
        self.game = np.repeat(np.arange(len(races)), [len(luck.notes) for luck in noted])
        table = np.fromiter(chain.from_iterable(chain.from_iterable(luck.notes for luck in noted)), float)
        fields, spaces, counts = np.split(
            table.reshape(len(self.game), -1), np.cumsum([len(Note._fields), setup.players]), axis=1
        )
        place, self.chance, worth = self._enumerate(
            Note(*fields.T).risk, counts, [o for luck in noted for o in luck.odds]
        )
        note: Any = Note(*fields.T.astype(np.float32)[:, self.event])
        self.came = place == note.came

        piles = [pile for luck in noted for pile in luck.piles]
        numbered = {pile: number for number, pile in enumerate(dict.fromkeys(piles))}
        by_seat = np.fromiter(map(numbered.__getitem__, piles), int).reshape(-1, setup.players)[self.event]
        known = np.array([catalogue.pile(pile) for pile in numbered], np.float32)
        self._sketch(
            note, place, worth, spaces.astype(np.float32)[self.event], known, by_seat, counts.astype(np.float32)
        )

    def _enumerate(self, risk: Any, counts: Array, odds: Sequence[RollOdds | None]) -> tuple[Array, Array, Array]:
        """List the outcomes, those of draws first. It gives each one's kind or place, its chance and its worth."""
        others = counts[:, 1:] / np.maximum(counts[:, 1:].sum(axis=1, keepdims=True), 1)
        is_draw = np.array([each is None for each in odds])
        by_kind = np.column_stack([risk, others * (1 - risk[:, None])]) * is_draw[:, None]
        draws, kinds = by_kind.nonzero()
        rolls = [each for each in odds if each]
        sizes = [len(each.values) for each in rolls]
        self.event = np.concatenate([draws, np.repeat(np.flatnonzero(~is_draw), sizes)])
        self._draws = len(draws)
        return (
            np.concatenate([kinds, *map(np.arange, sizes)]),
            np.concatenate([by_kind[draws, kinds], *(each.chances for each in rolls)]),
            np.concatenate([np.zeros(len(draws), np.float32), *(each.values for each in rolls)]),
        )

    def _sketch(
        self, note: Any, place: Array, worth: Array, spaces: Array, known: Array, by_seat: Array, counts: Array
    ) -> None:
        setup, rules, catalogue = self.setup, self.setup.rules, self._catalogue
        every, seat, size = np.arange(len(place)), note.seat.astype(int), len(TRAITS)
        is_draw = every < self._draws
        is_bomb, kind = is_draw & (place == BOMB), place * is_draw
        piles, rolled = known[:, :size][by_seat], known[:, size][by_seat]

        piles[every, seat] += (catalogue.traits * (catalogue.moves_at_once == 0)[:, None])[kind]
        piles[every, seat, FUEL] += note.fuel
        piles[every, seat, NITROUS] -= note.nitrous_spent
        if (lies := np.flatnonzero(note.fuel)).size:
            dice = piles[lies, seat[lies], FUEL].clip(0, catalogue.planner.most).astype(int)
            rolled[lies, seat[lies]] = worth[lies] - np.take(catalogue.planner.means, dice)
        moved = np.where(is_draw, catalogue.moves_at_once[kind] + is_bomb * note.spaces, worth + note.spaces)
        spaces[every, seat] = (spaces[every, seat] + moved.round() * (note.fuel == 0)).clip(0, setup.finish_line)

        to_go = setup.ending_bomb - note.bombs_drawn - is_bomb
        blasts = np.flatnonzero(is_bomb & (to_go > 0))
        is_drawer = np.arange(setup.players) == seat[blasts, None]
        is_hit = (rules.bomb_hits == "everyone") | (is_drawer == (rules.bomb_hits == "drawer"))
        left = known[:, size + 1 :][by_seat[blasts]]
        keeps = np.where(is_drawer, note.my_keeps[blasts, None], note.rival_keeps[blasts, None])
        left[..., :2] = np.minimum(left[..., :2] + keeps[..., None], piles[blasts, :, :2])
        piles[blasts], rolled[blasts] = np.where(is_hit[..., None], left, piles[blasts]), rolled[blasts] * ~is_hit

        passes = (note.actions_left < 1) | (is_bomb & (rules.after_bomb == "turn_ends"))
        self.sketches = Sketches(
            spaces,
            piles,
            rolled,
            deck=(counts @ catalogue.traits)[self.event] - catalogue.traits[kind],
            bombs_in_deck=counts[self.event, BOMB] - is_bomb,
            bombs_to_go=to_go,
            mover=np.where(to_go > 0, (note.turn_seat + passes) % setup.players, seat).astype(int),
            actions_left=np.where(passes, setup.actions_per_turn, note.actions_left),
            turn=note.turn,
        )
        self.over = (is_bomb & (to_go < 1) & (not rules.last_sprint)) | (
            setup.first_there_wins & (spaces[every, seat] >= setup.finish_line)
        )
        self.winners = _winners(rules.tie_break, spaces[self.over], seat[self.over])

    def luck(self, guess: Guess) -> Array:
        """By [event, seat]: the guess for what came, less its average over all that could have come."""
        chances = guess(self.setup, self.sketches).astype(float)
        chances[self.over] = self.winners
        weighted = chances * (self.came - self.chance)[:, None]
        return np.column_stack([np.bincount(self.event, seat, len(self.game)) for seat in weighted.T])


def _winners(tie_break: str, spaces: Array, drawer: Array) -> Array:
    """Each seat's share of races that end on these spaces. Tie rules that need more than that count as shared."""
    leads, is_drawer = spaces == spaces.max(axis=1, keepdims=True), np.arange(spaces.shape[1]) == drawer[:, None]
    if tie_break == "later_seat":
        leads &= leads[:, ::-1].cumsum(axis=1)[:, ::-1] == 1
    elif tie_break in ("final_bomb", "tied_drawer"):
        may_win = (tie_break == "final_bomb") | (leads & is_drawer).any(axis=1)
        leads = np.where((may_win & (leads.sum(axis=1) > 1))[:, None], is_drawer, leads)
    return np.asarray(leads / leads.sum(axis=1, keepdims=True))


def by_shipped_network(setup: Setup, sketches: Sketches) -> Array:
    """The usual `Guess`."""
    return win_chances(setup, sketches, shipped_guess())


@dataclass(frozen=True)
class RaceLuck:
    """Die Race's `LuckMeter`."""

    guess: Guess = by_shipped_network

    def start(self, rules: Rules, rng: Random) -> Race:
        """The race that `engine.game.start` would deal, with its luck noted."""
        luck = NotingLuck(rng)
        luck.race = race = Race(rules, luck)
        luck.catalogue = catalogue_for(race.setup.usual_start)
        return race.begin()

    def measure(self, games: Sequence[Any]) -> Array:
        """Each seat's luck in these finished races, by [game, seat]."""
        return np.array([events.sum(axis=0) for events in self.by_event(games)])

    def events(self, game: Any) -> int:
        """How many draws and rolls of a race have been noted so far."""
        return len(game.luck.notes)

    def by_event(self, games: Sequence[Any]) -> list[Array]:
        """For each finished race, its luck by [event, seat]. The races may be under different rules."""
        by_rules: dict[Setup, list[Any]] = {}
        for game in games:
            by_rules.setdefault(game.setup, []).append(game)
        found = {
            game: luck for alike in by_rules.values() for game, luck in zip(alike, self._alike(alike), strict=True)
        }
        return [found[game] for game in games]

    def _alike(self, games: Sequence[Any]) -> list[Array]:
        """As `by_event`, for races under one set of rules."""
        notes = [self.events(game) for game in games]
        if not any(notes):
            return [np.zeros((0, game.setup.players)) for game in games]
        if sum(notes) * len(games[0].luck.catalogue.traits) > MOST_OUTCOMES and (half := len(games) // 2):
            return self._alike(games[:half]) + self._alike(games[half:])
        return np.split(Outcomes(games).luck(self.guess), np.cumsum(notes[:-1], dtype=int))
