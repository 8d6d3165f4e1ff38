"""The basic game worked out in the plainest way. These share no code with the solvers that they check."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb, prod


def sprint_odds(rules, number=Fraction):
    """For each number of dice, [(distance, chance)], from every roll."""

    @cache
    def odds(dice):
        rolls = Counter(tuple(sorted(roll)) for roll in product(rules.die_faces, repeat=dice))
        ways = Counter()
        for roll, count in rolls.items():
            ways[rules.scoring.distance(roll)] += count
        return [(distance, number(count) / ways.total()) for distance, count in ways.items()]

    return odds


def finds_next_bomb(fuel, bombs, place, players):
    """The chance that the player `place` draws from now turns up a bomb first."""
    bomb = Fraction(bombs, fuel + bombs)
    later = (1 - bomb) * finds_next_bomb(fuel - 1, bombs, (place - 1) % players, players) if fuel else 0
    return later + (bomb if place == 0 else 0)


def solo(rules, allowed=None):
    """The best average distance with the moves `allowed(fuel, drawn, pile)`; by default, all."""
    odds = sprint_odds(rules)

    @cache
    def distance(fuel, drawn, pile):
        if drawn == rules.ending_bomb:
            return 0
        moves = allowed(fuel, drawn, pile) if allowed else range(min(pile, rules.max_dice) + 1)
        return max(after(move, fuel, drawn, pile) for move in moves)

    def after(move, fuel, drawn, pile):
        if move:
            return sum(d * chance for d, chance in odds(move)) + distance(fuel, drawn, pile - move)
        bomb = Fraction(rules.bombs - drawn, fuel + rules.bombs - drawn)
        return bomb * distance(fuel, drawn + 1, 0) + ((1 - bomb) * distance(fuel - 1, drawn, pile + 1) if fuel else 0)

    return distance(rules.fuel, 0, 0)


class Duel:
    """Memoised recursion over (fuel, drawn, pile, rival's pile, lead, actions left), from the mover's side."""

    def __init__(self, rules, number=float):
        self.rules, self.number, self.odds = rules, number, sprint_odds(rules, number)
        self.start = (rules.fuel, 0, 0, 0, 0, rules.actions_per_turn)
        self.known = {}

    def value(self, *position):
        if position not in self.known:
            moves = range(min(position[2], self.rules.max_dice) + 1)
            self.known[position] = max(self.chance(move, self.value, self.value, *position) for move in moves)
        return self.known[position]

    def first_wins(self, first, second):
        """The same for two policies, each a function from a position to a move."""

        @cache
        def mine(*position):
            return self.chance(first(*position), mine, theirs, *position)

        @cache
        def theirs(*position):
            return self.chance(second(*position), theirs, mine, *position)

        return mine(*self.start)

    def chance(self, move, mine, theirs, fuel, drawn, pile, rival, lead, actions):
        rules = self.rules

        def then(fuel, drawn, pile, rival, lead, actions):
            if actions > 1:
                return mine(fuel, drawn, pile, rival, lead, actions - 1)
            return 1 - theirs(fuel, drawn, rival, pile, -lead, rules.actions_per_turn)

        if move:
            return sum(p * then(fuel, drawn, pile - move, rival, lead + d, actions) for d, p in self.odds(move))
        bomb = self.number(rules.bombs - drawn) / (fuel + rules.bombs - drawn)
        if drawn + 1 < rules.ending_bomb:
            bombed = then(fuel, drawn + 1, 0, 0, lead, 1 if rules.after_bomb == "turn_ends" else actions)
        else:
            bombed = lead > 0 if lead else self.tie(fuel)
        return bomb * bombed + ((1 - bomb) * then(fuel - 1, drawn, pile + 1, rival, lead, actions) if fuel else 0)

    def tie(self, fuel):
        if self.rules.tie_break == "next_bomb":
            return self.number(finds_next_bomb(fuel, self.rules.bombs - self.rules.ending_bomb, 1, 2))
        return 1 if self.rules.tie_break == "final_bomb" else self.number(1) / 2


def deal(rules, sprint_at, bombs):
    """Play one deck, with bombs at these places: (sprints by seat, the last drawer, turns, fuel left)."""
    piles, sprints, card, drawn, turn = [0] * len(sprint_at), [0] * len(sprint_at), 0, 0, 0
    while True:
        seat, turn = turn % len(piles), turn + 1
        for _ in range(rules.actions_per_turn):
            if piles[seat] >= sprint_at[seat]:
                piles[seat] -= min(piles[seat], rules.max_dice)
                sprints[seat] += 1
                continue
            card += 1
            if card - 1 not in bombs:
                piles[seat] += 1
                continue
            piles, drawn = [0] * len(piles), drawn + 1
            if drawn == rules.ending_bomb:
                return tuple(sprints), seat, turn, rules.fuel - (card - drawn)
            if rules.after_bomb == "turn_ends":
                break


def deals(rules, sprint_at):
    """Every `deal` with its chance. The places of the bombs after the ending one are counted, not listed."""
    spare, chances = rules.bombs - rules.ending_bomb, Counter()
    for bombs in combinations(range(rules.cards - spare), rules.ending_bomb):
        orders = comb(rules.cards - bombs[-1] - 1, spare)
        chances[deal(rules, sprint_at, bombs)] += Fraction(orders, comb(rules.cards, rules.bombs))
    return chances


def totals(rules):
    """A function from (dice, sprints) to {total distance: chance}."""
    odds = sprint_odds(rules)

    @cache
    def total(dice, sprints):
        if not sprints:
            return {0: Fraction(1)}
        chances = defaultdict(Fraction)
        for (before, p), (distance, q) in product(total(dice, sprints - 1).items(), odds(dice)):
            chances[before + distance] += p * q
        return chances

    return lambda held, sprints: total(min(held, rules.max_dice), sprints)


def shares(rules, tie_break, leaders, drawer, fuel_left, players):
    """{seat: its part of the win}."""
    if len(leaders) == 1 or tie_break == "shared":
        return dict.fromkeys(leaders, Fraction(1, len(leaders)))
    if tie_break == "final_bomb":
        return {drawer: 1}
    order = sorted(leaders, key=lambda seat: (seat - drawer - 1) % players)
    spare = rules.bombs - rules.ending_bomb
    return {seat: finds_next_bomb(fuel_left, spare, place, len(order)) for place, seat in enumerate(order)}


def games(rules, sprint_at):
    """Every (chance, distances, sprints, drawer, turns, fuel left). Only for the smallest decks."""
    total = totals(rules)
    for (sprints, *rest), chance in deals(rules, sprint_at).items():
        for result in product(*(total(held, n).items() for held, n in zip(sprint_at, sprints, strict=True))):
            yield chance * prod(p for _, p in result), [distance for distance, _ in result], sprints, *rest


def race_wins(rules, sprint_at):
    """(wins by seat, tie) in Fractions, for a full deck: every placing of the bombs, then every leading set."""
    total, seats = totals(rules), range(len(sprint_at))

    @cache
    def below(held, sprints, distance):
        return sum(chance for other, chance in total(held, sprints).items() if other < distance)

    @cache
    def leading(sprints):
        chances = Counter()
        for leaders in (group for size in seats for group in combinations(seats, size + 1)):
            for x in total(sprint_at[leaders[0]], sprints[leaders[0]]):
                chances[leaders] += prod(
                    total(sprint_at[s], sprints[s]).get(x, 0) if s in leaders else below(sprint_at[s], sprints[s], x)
                    for s in seats
                )
        return chances

    wins, tie = [Fraction(0)] * len(seats), Fraction(0)
    for (sprints, drawer, _, fuel_left), chance in deals(rules, sprint_at).items():
        for leaders, leads in leading(sprints).items():
            tie += chance * leads * (len(leaders) > 1)
            for seat, share in shares(rules, rules.tie_break, leaders, drawer, fuel_left, len(seats)).items():
                wins[seat] += chance * leads * share
    return wins, tie
