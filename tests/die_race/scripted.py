"""Games with stacked cards and loaded dice, played by the labels on the buttons."""

from random import Random

from designlab.die_race import Card, Rules
from designlab.die_race.engine.pieces import pile_of
from designlab.die_race.engine.race import Race

NITROUS, NITRO, DYNAMITE, TANK, SOLAR, SUPPRESSION, SCOUT, ADRENALINE, RECYCLER, CHARM = (
    card.name for card in Rules().supplies
)
FUEL, BOMB = "Fuel", "Bomb"


class Scripted(Race):
    """The deck is given top first and the dice in the order that they fall. Unless told, bombs lie at the bottom."""

    def __init__(self, *piles, deck=None, dice=(), scrap=(), positions=None, bombs_drawn=0, extra=(), **changes):
        super().__init__(Rules(**{"players": max(2, len(piles)), **changes}), Random(1))
        cards = {card.name: card for card in self.kit.deck} | {
            row["name"]: self.kit.supply(Card(**row)) for row in extra
        }
        deck = [FUEL] * 8 + [BOMB] * 4 if deck is None else deck
        self.deck, self.bombs_in_deck = [cards[name] for name in reversed(deck)], deck.count(BOMB)
        self.scrap, self.bombs_drawn = tuple(cards[name] for name in scrap), bombs_drawn
        self.script, self.log = list(dice), []
        self.place(positions or self.positions)
        for seat, names in enumerate(piles):
            self.lay(seat, pile_of(cards[name] for name in names))
        self.begin()

    def roll(self, seat, dice):
        return self.reroll(dice)

    def reroll(self, dice):
        return tuple(sorted(self.script.pop(0) for _ in range(dice)))

    @property
    def buttons(self):
        return [str(action) for action in self.legal_actions()]

    def press(self, *labels):
        for label in labels:
            self.apply(self.legal_actions()[self.buttons.index(label)])
        return self

    def holds(self, seat):
        return sorted(map(str, self.piles[seat]))

    @property
    def scrapped(self):
        return sorted(map(str, self.scrap))
