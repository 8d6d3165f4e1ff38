"""What a card is worth: the chance to win that it adds for the player who draws it, over drawing a blank."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt
from random import Random

from designlab.die_race.cards import Card
from designlab.die_race.engine.race import Race
from designlab.die_race.rules import Rules
from designlab.model import Estimate
from designlab.play.game import Bot, Measures
from designlab.play.match import play_out, streams
from designlab.play.tally import Tally

MARK = "\N{DAGGER}"
"""The extra card's name, whatever it is, so that it has the same place in a sorted pile in each game."""
MOST_SHUFFLES = 200

BLANK, FUEL = Card(name="Blank"), Card(name="Fuel", fuel=1)


@dataclass(frozen=True)
class ExtraCard:
    """A trial. One game is played with an extra blank in the deck, then again with each of `cards` in its place.

    The games are the same until somebody draws it; a shuffle in which nobody does is dealt again. For each
    label there is a "gain", the drawer's win less their win with the blank, and whether the card was "used".
    With a card labelled "fuel", there is also the gain "over fuel".
    """

    rules: Rules
    bot: Bot
    cards: Mapping[str, Card]

    def __call__(self, seed: int) -> Measures:
        deals = Random(seed)
        for _ in range(MOST_SHUFFLES):
            deal, depth = deals.getrandbits(60), deals.randint(0, self.rules.cards)
            blank = self._play(BLANK, deal, depth)
            if drawers := [seat for seat, card in blank.finds if card.name == MARK]:
                games = {label: self._play(card, deal, depth) for label, card in self.cards.items()}
                return _compare(games, blank, drawers[0])
        return {"stalled": blank.stalled}

    def _play(self, card: Card, deal: int, depth: int) -> Race:
        chance, choices = streams(deal)
        race = Race(self.rules, chance)
        race.deck.insert(depth, race.kit.supply(card.model_copy(update={"name": MARK})))
        play_out(race.begin(), [self.bot] * self.rules.players, choices)
        return race


def _compare(games: Mapping[str, Race], blank: Race, seat: int) -> Measures:
    def win(race: Race) -> float:
        return (seat in race.won_by) / len(race.won_by)

    measures: Measures = {"stalled": blank.stalled or any(race.stalled for race in games.values())}
    for label, race in games.items():
        measures[f"{label} gain"] = win(race) - win(blank)
        measures[f"{label} used"] = MARK in [card.name for card in race.played]
        if "fuel" in games:
            measures[f"{label} over fuel"] = win(race) - win(games["fuel"])
    return measures


def in_fuel_cards(tally: Tally, label: str) -> Estimate | None:
    """A card's gain divided by that of plain fuel; None while fuel's own gain is within noise.

    The interval is Fieller's: every r for which card - r * fuel is within noise of 0. The covariance of the two
    follows from the spread of their difference.
    """
    card, fuel, apart = (tally.mean(name) for name in (f"{label} gain", "fuel gain", f"{label} over fuel"))
    if fuel.low <= 0:
        return None
    together = (card.margin**2 + fuel.margin**2 - apart.margin**2) / 2
    a, b, c = fuel**2 - fuel.margin**2, card * fuel - together, card**2 - card.margin**2
    half_width = sqrt(max(0, b * b - a * c))
    return Estimate(card / fuel, (b - half_width) / a, (b + half_width) / a)
