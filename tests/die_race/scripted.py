"""Games with stacked cards and loaded dice, played by the labels on the buttons."""

from designlab.die_race import Card, Rules
from designlab.die_race.engine.race import Race
from designlab.die_race.engine.setup import setup_for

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


def Scripted(*piles, deck=None, dice=(), scrap=(), positions=None, bombs_drawn=0, extra=(), **changes):
    """The deck is given top first and the dice in the order that they fall. Unless told, bombs lie at the bottom."""
    deck = [FUEL] * 8 + [BOMB] * 4 if deck is None else deck
    supplies = (*Rules().supplies, *(Card(**row) for row in extra))
    setup = setup_for(Rules(**{"players": max(2, len(piles)), "supplies": supplies, **changes}))
    race, cards = ByLabels(setup, Script(deck, dice)), {card.name: card for card in setup.kinds}
    race.lay([cards[name] for name in deck], [cards[name] for name in scrap])
    race.write(bombs_drawn=bombs_drawn, positions=positions or race.positions)
    for seat, names in enumerate(piles):
        race.hold(seat, [cards[name] for name in names])
    race.log = []
    return race.begin()


class ByLabels(Race):
    sizes = property(lambda self: list(self.view(0).pile_sizes))
    actions_left = property(lambda self: self["actions_left"])
    bombs_drawn = property(lambda self: self["bombs_drawn"])
    turn_seat = property(lambda self: self["turn_seat"])
    fuel_lost = property(lambda self: self["fuel_lost"])
    sprints = property(lambda self: self["sprints"])

    @property
    def buttons(self):
        return [str(action) for action in self.legal_actions()]

    def press(self, *labels):
        for label in labels:
            self.apply(self.legal_actions()[self.buttons.index(label)])
        return self

    def holds(self, seat):
        return sorted(map(str, self.zone(seat)))

    @property
    def scrapped(self):
        return sorted(map(str, self.scrap))
