"""What the self-taught player is told of the rules, of its view and of each action, as rows of numbers.

These are facts that a player could work out at the table. What to make of them, it learns. Distances are counted in
average sprints of four dice, so that the numbers mean the same under any score.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from math import log, log1p, sqrt, tanh

from designlab.die_race.bots.forecast import ME, RIVAL, Gains, Situation, forecast_for, rule_features
from designlab.die_race.bots.planning import planner_for
from designlab.die_race.bots.simple import pick_up
from designlab.die_race.bots.strong import best_reroll
from designlab.die_race.engine.actions import ACT, SCAVENGE, Action, Choose, Pass, Pick, Reroll, Sprint, Use
from designlab.die_race.engine.amounts import Facts
from designlab.die_race.engine.effects import portion
from designlab.die_race.engine.piles import PILES_REMEMBERED, Pile
from designlab.die_race.engine.setup import Setup
from designlab.die_race.engine.supplies import Supply
from designlab.die_race.engine.view import View

Numbers = tuple[float, ...]
ABILITIES = (
    *("move", "actions", "dice", "draw", "discard", "steal", "keep", "peek"),
    *("nitrous", "reroll", "suppression", "double_draw", "return_scrap", "solar", "bomb_proof"),
)
KINDS = ("scavenge", "sprint", "use", "spend", "keep", "discard", "return", "reroll", "choose", "pass")
_KIND = {kind: tuple(float(kind == other) for other in KINDS) for kind in KINDS}
_NO_CARD, _NO_TARGET, _NO_RIVAL = (0.0,) * (len(ABILITIES) + 1), (0.0,) * 3, (0.0,) * 6
_SCAVENGE = (*_KIND["scavenge"], *(0.0,) * 5, *_NO_CARD, *_NO_TARGET)
_PASS = (*_KIND["pass"], *(0.0,) * 5, *_NO_CARD, *_NO_TARGET)


_NO_HOUSE_RULES = (0.0,) * 27


def features(view: View, actions: Sequence[Action]) -> tuple[Numbers, list[Numbers]]:
    """The numbers about a view, and those about each of these actions."""
    encoder = _encoder(view.setup.usual_start)
    situation = encoder.situation(view) if view.setup.house_rules else None
    rows = [_SCAVENGE if action is SCAVENGE else encoder.of_action(view, action, situation) for action in actions]
    return encoder.of_view(view, situation), rows


@lru_cache(maxsize=1024)
def _card(card: Supply) -> Numbers:
    """A card's fuel, and the strength of its ability: 1 for an amount of 1, and below 0 for a negative one."""
    strength = log1p(abs(card.amount) or 1) / log(2) * (-1 if card.amount < 0 else 1)
    verb = "discard" if card.does.do == "lose" else card.does.do
    return card.fuel / 2, *(strength * (verb == ability) for ability in ABILITIES)


class Encoder:
    """Turns views and actions into the networks' inputs, under one set of rules. It remembers the common parts."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.rules, self.planner = setup, setup.rules, planner_for(setup)
        self.unit, self.ends = self.planner.typical, self.rules.past_the_end != "keep_counting"
        size = 2 * PILES_REMEMBERED
        self.pile, self.deck = lru_cache(size)(self._pile), lru_cache(size)(self._deck)
        self.turn, self.rival = lru_cache(size)(self._turn), lru_cache(size)(self._rival)
        self.sprint, self.payable = lru_cache(size)(self._sprint), lru_cache(size)(self._payable)
        self.forecast, self.of_rules = forecast_for(setup), rule_features(setup)
        self.house_rules = lru_cache(size)(self._house_rules)

    def situation(self, view: View) -> Situation:
        """The table as the house rules see it. A rival's cards are hidden, so each is taken for fuel."""
        fuel = list(view.pile_sizes)
        fuel[view.seat] = view.pile.fuel
        facts = Facts(view.positions, [view.lead] * len(fuel), fuel, view.pile_sizes, view.bombs_drawn, view.turn)
        return self.forecast.situation(view.seat, facts)

    def of_view(self, view: View, situation: Situation | None) -> Numbers:
        """A view's inputs: the rules, my pile, the deck, the turn, three rivals, my standing and the house rules."""
        seat, task, positions, sizes = view.seat, view.task, view.positions, view.pile_sizes
        pile, dice, nitrous = self.pile(view.pile)
        mine, rolling = positions[seat], 0.0
        if task.step in ("roll", "reroll"):
            mine, rolling = mine + self.setup.distance(view.dice, view.nitrous), 1.0
        elif task.step in ("spend", "boost"):
            dice, rolling = task.number, -1.0
        rivals = [self.rival(mine - positions[r], sizes[r], r == view.turn_seat) for r in self.setup.rivals[seat]]
        rivals.sort()
        lead = view.lead + mine - positions[seat]
        deck, draws_left = self.deck(view.bomb_chance, view.deck_size, view.bombs_in_deck, view.bombs_to_go)
        spaces = lead / self.unit
        house_rules, my_bomb, their_bomb = self.house_rules(situation) if situation else (_NO_HOUSE_RULES, 0, 0)
        return (
            *self.of_rules,
            *pile,
            *deck,
            *self.turn(seat, view.turn_seat, view.actions_left),
            *(rivals[0] + (rivals[1] if rivals[1:] else _NO_RIVAL) + (rivals[2] if rivals[2:] else _NO_RIVAL)),
            tanh(spaces / 2),
            tanh(spaces * 2),
            tanh(3 * spaces / draws_left),
            lead > 0,
            lead == 0,
            _sign(lead + my_bomb),
            _sign(lead + their_bomb),
            bool(task == ACT and view.bombs_to_go > 0 and self.planner.sprint(view)),
            self.passes(dice, nitrous, -lead),
            rolling,
            min(mine / self.unit, 1),
            self.ends * mine / self.rules.last_space,
            view.turn / self.rules.turn_limit,
            view.longest[seat] == max(view.longest) and self.rules.tie_break == "longest_sprint",
            len(view.top) / 3,
            any(card.effect == "bomb" for card in view.top) if view.top else 0,
            *house_rules,
        )

    def of_action(self, view: View, action: Action, situation: Situation | None) -> Numbers:
        """An action's inputs: its kind, five numbers on what it gains, its card, and its target."""
        if isinstance(action, Sprint):
            return self.sprint(view.pile, action.dice, view.lead, situation)
        if isinstance(action, Use):
            return (*_KIND["use"], *self._gain(view, action), *_card(action.card), *self._target(view, action.target))
        if isinstance(action, Pick):
            kind, card = action.verb.lower(), action.card
            best = self.planner.hand(view.pile).spend
            gains = sum(card.faces) / 6, best.count(card) > view.task.cards.count(card), view.task.cards.count(card) / 3
            return (*_KIND[kind], *gains, card.effect == "bomb", log(action.copies), *_card(card), *_NO_TARGET)
        if isinstance(action, Choose):
            return (*_KIND["choose"], *(0.0,) * 5, *_NO_CARD, *self._target(view, action.target))
        if view.task.step == "reroll":
            keep, gain = best_reroll(view)
            kind, is_best = "reroll" if isinstance(action, Reroll) else "pass", action == pick_up(view, [Pass()], keep)
            return (*_KIND[kind], is_best * gain / self.unit, is_best, 0, 0, 0, *_NO_CARD, *_NO_TARGET)
        return _PASS

    def passes(self, dice: int, nitrous: int, gap: float) -> float:
        """The chance that a sprint with these dice goes further than `gap` spaces."""
        _, distances, below = self.planner.odds(min(dice, self.planner.most), nitrous)
        place = bisect_right(distances, gap)
        return 1 - below[place] if place < len(below) else 0

    def _pile(self, pile: Pile) -> tuple[Numbers, int, int]:
        hand = self.planner.hand(pile)
        nitrous = pile.spare("nitrous", hand.dice)
        now, more = (self._mean(pile, dice, nitrous) for dice in (hand.dice, hand.dice + 1))
        held = [sum(column) for column in zip(_NO_CARD, *map(_card, pile), strict=True)]
        numbers = (*held[1:], pile.fuel / 4, pile.size / 4, hand.dice == self.planner.most, hand.safe / 2)
        return (*numbers, now / self.unit, (more - now) / self.unit), hand.dice, nitrous

    def _mean(self, pile: Pile, dice: int, nitrous: int) -> float:
        if pile.faces and 0 < dice <= pile.fuel:
            return max(self.setup.distance(faces, nitrous) for faces in _runs(pile.faces, dice))
        return self.planner.odds(min(dice, self.planner.most), nitrous)[0]

    def _deck(self, risk: float, cards: int, bombs: int, to_go: int) -> tuple[Numbers, float]:
        rules, gap = self.rules, (cards + 1) / (bombs + 1)
        calm = (1 - risk) ** (rules.actions_per_turn * (rules.players - 1))
        return (3 * risk, calm, to_go == 1, to_go == 2, bombs / 4, log(gap) / 2, gap * to_go / 25), sqrt(
            1 + gap * max(to_go, 0)
        )

    def _turn(self, seat: int, turn_seat: int, actions: int) -> Numbers:
        rules, mine = self.rules, seat == turn_seat
        return (
            mine,
            (seat - turn_seat) % rules.players / 3,
            actions == 0,
            actions == 1,
            min(actions, 6) / 2,
            rules.tie_break == "later_seat" and 2 * seat / (rules.players - 1) - 1,
        )

    def _rival(self, lead: int, cards: int, on_turn: bool) -> Numbers:
        """The inputs for one rival. Sorting such rows puts the most threatening rival first."""
        threat, spaces = self.planner.mean(cards) / self.unit, lead / self.unit
        return tanh((spaces - threat) / 2), tanh(spaces), threat, self.passes(cards, 0, lead), cards > 0, on_turn

    def _house_rules(self, situation: Situation) -> tuple[Numbers, float, float]:
        """Inputs for what house rules do at either side's bomb, in a round with more or less fuel, and in sprints.

        Also the spaces that I gain on my best rival at each of those bombs.
        """
        forecast, unit = self.forecast, self.unit
        mine, theirs = (forecast.gains("bomb", drawer, situation) for drawer in (ME, RIVAL))
        now = forecast.round(situation)
        numbers = [*mine.scaled(unit), *theirs.scaled(unit)[:3], *now.scaled(unit)[:5]]
        for fuel in (situation.fuel + 1, 0):
            other = situation._replace(fuel=fuel)
            spaces, actions, _, cards, *_ = forecast.round(other).plus(now, -1).scaled(unit)
            at_bomb = forecast.gains("bomb", ME, other).spaces - mine.spaces
            numbers += [spaces, actions, cards, tanh(2 * at_bomb / unit)]
        numbers.append(any(effect.do == "peek" for effect in self.setup.house_rules))
        return (*numbers, *forecast.standing(situation).plus(now, -1).scaled(unit)[:3]), mine.spaces, theirs.spaces

    def _sprint(self, pile: Pile, dice: int, lead: int, situation: Situation | None) -> Numbers:
        """A sprint's inputs.

        What house rules give for it, other than spaces, goes where a card's abilities would. What they will give or
        take for the lead that it brings goes where a card's target would.
        """
        extra = self.forecast.sprint(situation, dice) if situation else Gains()
        mean, nitrous, is_most = self.payable(pile, dice)
        rolled = max(1, dice + round(extra.dice))
        mean += extra.spaces + self.planner.mean(rolled) - self.planner.mean(dice)
        ahead = float(mean > -lead) if pile.faces else self.passes(rolled, nitrous, -lead - extra.spaces)
        gains = mean / self.unit, ahead, tanh((lead + mean) / self.unit), (pile.fuel - dice) / 3, is_most
        _, actions, _, my_cards, rival_cards, keeps, _ = extra.scaled(self.unit)
        gifts = {"actions": actions, "draw": my_cards, "discard": -rival_cards, "keep": keeps}
        later = Gains()
        if situation:
            further = self.forecast.after_a_move(situation, round(mean))
            later = self.forecast.standing(further).plus(self.forecast.standing(situation), -1)
        abilities = (gifts.get(ability, 0) for ability in ABILITIES)
        return (*_KIND["sprint"], *gains, 0, *abilities, *later.scaled(self.unit)[:3])

    def _payable(self, pile: Pile, dice: int) -> tuple[float, int, bool]:
        """For a sprint from this pile: its average, the Nitrous left to boost it, and whether it is the largest."""
        nitrous = pile.spare("nitrous", dice)
        return self._mean(pile, dice, nitrous), nitrous, dice >= self.pile(pile)[1]

    def _gain(self, view: View, use: Use) -> Numbers:
        """The spaces that a card is worth now, where that is a simple sum, and the bombs in the scrap yard."""
        card, lead, gain = use.card, view.lead, 0.0
        if view.task.step == "roll":
            now = self.setup.distance(view.dice, view.nitrous)
            boosted = self.setup.distance(view.dice, view.nitrous + card.amount) if card.moment == "boost" else 0
            lead, gain = lead + now, boosted - now if card.moment == "boost" else best_reroll(view)[1]
        elif card.does.do == "move":
            gain = card.amount if card.does.who == "me" else -card.amount
        elif use.target is not None:
            size = view.pile_sizes[use.target]
            gain = self.planner.mean(size) - self.planner.mean(
                size - portion(card.amount, self.rules.dynamite_takes, size)
            )
        bombs = (self.rules.bombs - view.bombs_in_deck) / 2 if card.effect == "return_scrap" else 0
        return gain / self.unit, lead + gain > 0, tanh((lead + gain) / self.unit), bombs, view.task.step == "window"

    def _target(self, view: View, seat: int | None) -> Numbers:
        if seat is None:
            return _NO_TARGET
        gap = view.positions[seat] - view.positions[view.seat]
        return tanh(gap / self.unit), view.pile_sizes[seat] / 4, seat == view.turn_seat


def _sign(lead: float) -> int:
    return (lead > 0) - (lead < 0)


def _runs(faces: tuple[int, ...], length: int) -> list[tuple[int, ...]]:
    """Each run of this length in some sorted faces. The best dice to spend are always such a run."""
    return [faces[start : start + length] for start in range(len(faces) - length + 1)]


_encoder = lru_cache(maxsize=32)(Encoder)
