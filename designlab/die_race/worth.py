"""What a card is worth: the chance to win that it adds for the player who draws it, over drawing a blank."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import sqrt
from random import Random
from typing import Any

from designlab.die_race.cards import Card
from designlab.die_race.engine.pieces import Supply
from designlab.die_race.engine.race import Race, start
from designlab.die_race.rules import Rules
from designlab.model import Estimate
from designlab.play.game import Bot, win_shares
from designlab.play.learner import Learned
from designlab.play.luck import Seeded
from designlab.play.match import BatchTrial, Results, Sitting, play_together, ready
from designlab.play.tally import Tally

MARK = "\N{DAGGER}"
"""The extra card's name, whatever it is, so that it has the same place in a sorted pile in each game."""
MOST_SHUFFLES = 50
BLANK, FUEL = Card(name="Blank"), Card(name="Fuel", fuel=1)


class ExtraCard(BatchTrial):
    """A trial. At a random point of a game an extra card comes to the top: a blank, and then each of `cards`.

    Each game goes on with the same luck. By label, there is a "gain", the drawer's win less their win with the
    blank; whether the card was "used"; and, with a card labelled "fuel", the gain "over fuel".

    A bot that has learned stops once the card has gone and a bomb has cleared the piles, and its critic judges the
    drawer's chances there. That leaves out much of the luck and of the play.
    """

    def __init__(self, rules: Rules, bot: Bot, cards: Mapping[Any, Card]) -> None:
        self.rules, self.bot = rules, ready(bot, rules)
        self.blank, *marked = (
            Supply.of(card.model_copy(update={"name": MARK}), rules.max_dice) for card in (BLANK, *cards.values())
        )
        self.cards = dict(zip(cards, marked, strict=True))

    def many(self, seeds: Sequence[int]) -> list[Results]:
        draws = self._draws({seed: Random(seed) for seed in seeds})
        cards = {None: self.blank, **self.cards}
        tables = {
            (seed, label): self._branch(draw, card) for seed, draw in draws.items() for label, card in cards.items()
        }
        play_together(list(tables.values()))
        wins = {key: win_shares(t.game)[draws[key[0]].seat] for key, t in tables.items() if t.game.is_terminal()}
        if isinstance(self.bot, Learned) and (cut := {key: t.game for key, t in tables.items() if key not in wins}):
            guesses = self.bot.guess_all(
                [(race.view(race.current_player), race.choices, 0, 0) for race in cut.values()]
            )
            wins |= {key: round(guess, 2) for key, guess in zip(cut, guesses, strict=True)}
        found: dict[int, dict[Any, float]] = {seed: {"stalled": False} for seed in seeds}
        for (seed, label), table in tables.items():
            own = found[seed]
            own["stalled"] |= table.game.stalled
            own["gain", label] = round(wins[seed, label] - wins[seed, None], 6)
            own["used", label] = any(card.name == MARK for card in table.game.played)
            if "fuel" in cards:
                own["over fuel", label] = round(wins[seed, label] - wins[seed, "fuel"], 6)
        return list(found.values())

    def _draws(self, rngs: Mapping[int, Random]) -> dict[int, "_Draw"]:
        """A game in which nobody gets the card is dealt again, so a long game is likelier, as it is at the table."""
        draws: dict[int, _Draw] = {}
        for _ in range(MOST_SHUFFLES):
            races = {
                seed: self._seated(start(self.rules, rng), rng, partial(_down_to, rng.randint(0, self.rules.cards)))
                for seed, rng in rngs.items()
                if seed not in draws
            }
            play_together(list(races.values()))
            points = {seed: _Draw(table.game, rngs[seed].getrandbits(60), 0) for seed, table in races.items()}
            trials = {seed: self._branch(point, self.blank)._replace(until=_is_drawn) for seed, point in points.items()}
            play_together(list(trials.values()))
            for seed, table in trials.items():
                if holders := _holders(table.game):
                    draws[seed] = _Draw(points[seed].race, points[seed].luck, holders[0])
        return draws

    def _branch(self, draw: "_Draw", card: Supply) -> Sitting:
        rng = Random(draw.luck)
        race = draw.race.copy(Seeded(rng))
        race.top = (card, *race.top)
        return self._seated(race, rng, draw.has_settled if isinstance(self.bot, Learned) else None)

    def _seated(self, race: Race, rng: Random, until: Any) -> Sitting:
        return Sitting(race, [self.bot] * self.rules.players, rng, until)


@dataclass(frozen=True)
class _Draw:
    """The race just before the extra card comes up, the seed of its luck from then on, and who will draw it."""

    race: Race
    luck: int
    seat: int

    def has_settled(self, race: Race) -> bool:
        is_asked = race.current_player == self.seat and len(race.choices) > 1
        return is_asked and race.bombs_drawn > self.race.bombs_drawn and _is_drawn(race) and not _holders(race)


def _down_to(cards: int, race: Race) -> bool:
    return len(race.deck) <= cards


def _is_drawn(race: Race) -> bool:
    return not race.top or race.top[0].name != MARK


def _holders(race: Race) -> list[int]:
    return [seat for seat, pile in enumerate(race.piles) if any(card.name == MARK for card in pile.kinds)]


def ways_to_play(cards: Mapping[Any, Card]) -> dict[tuple[Any, int], Card]:
    """By (label, way). A card with both fuel and an ability to play may always be kept for just one of them."""
    ways: dict[tuple[Any, int], Card] = {}
    for label, card in cards.items():
        is_both = card.fuel and card.does.when == "played"
        parts = [card.with_changes(fuel=0), Card(name=card.name, fuel=card.fuel)] if is_both else []
        ways |= {(label, way): each for way, each in enumerate([card, *parts])}
    return ways


def best_way(tally: Tally, label: Any) -> tuple[Any, int]:
    """So that a card is not marked down because a bot mistakes how to use it."""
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
