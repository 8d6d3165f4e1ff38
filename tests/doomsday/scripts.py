"""Races with a stacked deck, played by the labels on the buttons."""

from collections import Counter
from random import Random

from designlab.doomsday import Card, Rules
from designlab.doomsday.cards import standard_deck
from designlab.doomsday.engine.game import Race

CARDS = {card.name: card for card in (*standard_deck(), Card(name="Idle"))}


class Stacked(Random):
    """The first shuffle gives this order, top card first. Later shuffles change nothing."""

    def __init__(self, order):
        super().__init__(0)
        self.order = order

    def shuffle(self, cards):
        if self.order:
            assert Counter(cards) == Counter(self.order)
            cards[:], self.order = self.order[::-1], None


def deal(*hands, then="", idle=20, cards=CARDS, **changes):
    """Each hand is up to four names, filled up with Idle. `then` lies on top of the deck, above `idle` Idles."""
    dealt = [name for hand in hands for name in (_names(hand) + ["Idle"] * 4)[:4]]
    order = dealt + _names(then) + ["Idle"] * idle
    deck = [cards[name].with_changes(count=count) for name, count in sorted(Counter(order).items())]
    race = Race(Rules(players=len(hands), deck=deck, **changes), Stacked(order))
    race.log = []
    return race


def _names(text):
    return text.split(", ") if text else []


def labels(race):
    return [str(move) for move in race.legal_actions()]


def do(race, *wanted):
    for label in wanted:
        assert label in labels(race)
        race.apply(race.legal_actions()[labels(race).index(label)])


def stow(race, *names):
    do(race, *(f"Put {name} on the dashboard" for name in names))


def pass_until(race, turn):
    """Everyone passes, and stows the newest cards, until this turn begins."""
    while race.turns < turn and not race.over:
        race.apply(race.legal_actions()[-1])


def fill_tank(race, seat, tp):
    race.racers[seat].tank += [race.piles.deck.pop(0) for _ in range(tp)]
