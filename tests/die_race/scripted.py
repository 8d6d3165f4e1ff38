"""Games with stacked cards and loaded dice, played by the labels on the buttons."""

from designlab.die_race.engine.piles import pile_of

from designlab.die_race import Card, Rules
from designlab.die_race.engine.game import Race
from designlab.die_race.engine.supplies import Supply, in_order

NITROUS, NITRO, DYNAMITE, TANK, SOLAR, SUPPRESSION, SCOUT, ADRENALINE, RECYCLER, CHARM = (
    card.name for card in Rules().supplies
)
FUEL, BOMB = "Fuel", "Bomb"


class Script:
    """Luck that is told what to do. Cards taken at random are the first of their pile, unless they are listed."""

    def __init__(self, deck, dice, taken=()):
        self.names, self.dice = {"deck": list(deck), "aside": list(taken)}, list(dice)

    def roll(self, stream, faces, dice, worth=None):
        return tuple(sorted(self.dice.pop(0) for _ in range(dice)))

    def draw(self, stream, pile):
        if not self.names[stream]:
            return pile.pop(0)
        name = self.names[stream].pop(0)
        return pile.pop([str(card) for card in pile].index(name))


class Scripted(Race):
    """The deck is given top first and the dice in the order that they fall. Unless told, bombs lie at the bottom."""

    def __init__(self, *piles, deck=None, dice=(), scrap=(), positions=None, bombs_drawn=0, extra=(), **changes):
        deck = [FUEL] * 8 + [BOMB] * 4 if deck is None else deck
        supplies = (*Rules().supplies, *(Card(**row) for row in extra))
        rules = Rules(**{"players": max(2, len(piles)), "supplies": supplies, **changes})
        super().__init__(rules, Script(deck, dice))
        cards = {card.name: Supply.of(card, rules.max_dice) for card in rules.deck}
        self.deck, self.bombs_in_deck = in_order(cards[name] for name in deck), deck.count(BOMB)
        self.scrap, self.bombs_drawn, self.log = tuple(cards[name] for name in scrap), bombs_drawn, []
        self.standings = []
        self.place(positions or self.positions)
        for seat, names in enumerate(piles):
            self.hold(seat, pile_of(cards[name] for name in names))
        self.begin()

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
