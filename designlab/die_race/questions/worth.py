"""What a card is worth: the chance to win that it adds for the player who draws it, over drawing a blank."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import inf, sqrt
from random import Random
from typing import Any, NamedTuple

from designlab.die_race.bots.strong import Strong
from designlab.die_race.cards import Card
from designlab.die_race.engine.game import Race, start
from designlab.die_race.engine.supplies import Supply
from designlab.die_race.engine.view import View
from designlab.die_race.rules import Rules
from designlab.model import Estimate
from designlab.play.game import Bot, win_shares
from designlab.play.learner import Learned
from designlab.play.luck import Seeded
from designlab.play.playout import Playout, play_together, ready
from designlab.play.tally import OfGame, Tally
from designlab.play.trials import Block, Play, as_columns

MARK = "\N{DAGGER}"
"""The extra card's name, whatever it is, so that it has the same place in a sorted pile in each game."""
MOST_SHUFFLES = 50
BLANK, FUEL = Card(name="Blank"), Card(name="Fuel", fuel=1)


class ExtraCard(Play):
    """A trial of what cards are worth: at a random draw a blank comes up, and in replays each of `cards`.

    Each game goes on with the same luck. By label, there is a "gain", the drawer's win less their win with the
    blank; whether the card was "used"; and, if the first card is labelled "fuel", the gain "over fuel".

    A bot that has learned plays on only while a special card is held; plain fuel and a blank are nothing new to it.
    Its critic then judges the drawer's chances, there and at the same turn of the game with the blank. That leaves
    out most of the luck. The quicker `Strong` plays for it up to the draw.
    """

    def __init__(self, rules: Rules, bot: Bot, cards: Mapping[Any, Card]) -> None:
        self.rules, self.bot = rules, ready(bot, rules)
        self.judge = self.bot if isinstance(self.bot, Learned) else None
        self.opener = Strong() if self.judge else self.bot
        self.blank, *marked = (
            Supply.of(card.model_copy(update={"name": MARK}), rules.max_dice) for card in (BLANK, *cards.values())
        )
        self.cards = dict(zip(cards, marked, strict=True))

    def play(self, seeds: range) -> Block:
        draws = self._draws({seed: Random(seed) for seed in seeds})
        games = {(seed, label): draws[seed].of(card) for seed in draws for label, card in self.cards.items()}
        self._play_on(games.values())
        blanks = {seed: draw.of(self.blank) for seed, draw in draws.items()}
        for (seed, _), game in games.items():
            blanks[seed].least_turns = max(blanks[seed].least_turns, game.turns_judged)
        self._play_on(blanks.values())
        wins = self._wins([(game, game.turns_judged) for game in games.values()])
        usual = self._wins([(blanks[seed], game.turns_judged) for (seed, _), game in games.items()])
        found: dict[int, dict[Any, float]] = {seed: {OfGame.STALLED: False} for seed in seeds}
        for ((seed, label), game), win, otherwise in zip(games.items(), wins, usual, strict=True):
            own = found[seed]
            own[OfGame.STALLED] = own[OfGame.STALLED] or game.race.stalled or blanks[seed].race.stalled
            own["gain", label] = gain = round(win - otherwise, 3)
            own["used", label] = any(card.name == MARK for card in game.race.played)
            if ("gain", "fuel") in own:
                own["over fuel", label] = round(gain - own["gain", "fuel"], 3)
        return Block(seeds, as_columns(list(found.values())))

    def _draws(self, rngs: Mapping[int, Random]) -> dict[int, "_Draw"]:
        """For each seed, a race just before its extra card is drawn. A race that ends sooner is dealt again."""
        draws: dict[int, _Draw] = {}
        for _ in range(MOST_SHUFFLES):
            races = {seed: start(self.rules, rng) for seed, rng in rngs.items() if seed not in draws}
            depths = {seed: rngs[seed].randint(0, self.rules.cards) for seed in races}
            self._play(self.opener, ((races[seed], rngs[seed], partial(_down_to, depths[seed])) for seed in races))
            points = {seed: _Draw(race, rngs[seed].getrandbits(60)) for seed, race in races.items()}
            tried = {seed: point.of(self.blank) for seed, point in points.items()}
            self._play(self.bot, ((game.race, game.rng, _is_drawn) for game in tried.values()))
            for seed, game in tried.items():
                if holders := _holders(game.race):
                    draws[seed] = points[seed]._replace(seat=holders[0])
        return draws

    def _play(self, bot: Bot, games: Iterable[tuple[Race, Random, Any]]) -> None:
        play_together([Playout(race, [bot] * self.rules.players, rng, until) for race, rng, until in games])

    def _play_on(self, games: Iterable["_RestOfRace"]) -> None:
        self._play(self.bot, ((game.race, game.rng, self.judge and game.can_be_judged) for game in games))

    def _wins(self, asked: Sequence[tuple["_RestOfRace", float]]) -> list[float]:
        """The drawer's chance in each game, at their first decision from that turn on, or else at the end."""
        views = [next((view for view in game.views if view.turn >= turn), None) for game, turn in asked]
        seen = list(dict.fromkeys(filter(None, views)))
        guesses = dict(zip(seen, self.judge.guess_all(seen), strict=True)) if seen and self.judge else {}
        return [
            guesses[view] if view else win_shares(game.race)[game.seat]
            for view, (game, _) in zip(views, asked, strict=True)
        ]


@dataclass(eq=False)
class _RestOfRace:
    """The rest of a race, from the drawing of the extra card."""

    race: Race
    rng: Random
    seat: int
    is_special: bool
    least_turns: float = 0
    views: list[View] = field(default_factory=list)
    """The drawer's, at each of their decisions since any special card went."""

    def can_be_judged(self, race: Race) -> bool:
        if race.current_player != self.seat or len(race.choices) < 2 or not _is_drawn(race):
            return False
        if self.is_special and _holders(race):
            return False
        self.views.append(race.view(self.seat))
        return race.turns >= self.least_turns

    @property
    def turns_judged(self) -> float:
        return self.views[0].turn if self.views else inf


class _Draw(NamedTuple):
    """The race just before the extra card comes up, the seed of its luck from then on, and who will draw it."""

    race: Race
    luck: int
    seat: int = 0

    def of(self, card: Supply) -> _RestOfRace:
        rng = Random(self.luck)
        race = self.race.copy(Seeded(rng))
        race.top = (card, *race.top)
        return _RestOfRace(race, rng, self.seat, card.effect != "none" or card.fuel > 1)


def _down_to(cards: int, race: Race) -> bool:
    return len(race.deck) <= cards


def _is_drawn(race: Race) -> bool:
    return not race.top or race.top[0].name != MARK


def _holders(race: Race) -> list[int]:
    return [seat for seat, pile in enumerate(race.piles) if any(card.name == MARK for card in pile.kinds)]


def ways_to_play(cards: Mapping[Any, Card]) -> dict[tuple[Any, int], Card]:
    """Each card by (label, way). One with both fuel and an ability is also tried as each of those alone."""
    ways: dict[tuple[Any, int], Card] = {}
    for label, card in cards.items():
        is_both = card.fuel and card.does.when == "played"
        parts = [card.with_changes(fuel=0), Card(name=card.name, fuel=card.fuel)] if is_both else []
        ways |= {(label, way): each for way, each in enumerate([card, *parts])}
    return ways


def best_way(tally: Tally, label: Any) -> tuple[Any, int]:
    """The way to play a card that gained most, so that a bot's misuse of it does not mark it down."""
    ways = [(label, way) for way in range(3) if ("gain", (label, way)) in tally]
    return max(ways, key=lambda way: tally.mean(("gain", way)))


def in_fuel_cards(tally: Tally, label: Any) -> Estimate | None:
    """A card's gain divided by that of plain fuel; None while fuel's own gain is within noise.

    The interval is Fieller's: every r for which card - r * fuel is within noise of 0. The covariance of the two
    follows from the spread of their difference.
    """
    card, fuel, apart = (tally.mean(name) for name in (("gain", label), ("gain", "fuel"), ("over fuel", label)))
    if fuel.low <= 0:
        return None
    together = (card.margin**2 + fuel.margin**2 - apart.margin**2) / 2
    a, b, c = fuel**2 - fuel.margin**2, card * fuel - together, card**2 - card.margin**2
    half_width = sqrt(max(0, b * b - a * c))
    return Estimate(card / fuel, (b - half_width) / a, (b + half_width) / a)
