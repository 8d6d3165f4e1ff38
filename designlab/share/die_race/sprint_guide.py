"""The workbook's choice between a scavenge and a sprint, as a table that fits in a playtester's kit."""

from collections.abc import Sequence
from itertools import groupby, product
from random import Random

from designlab.die_race.bots.advice import MoveChooser, Position
from designlab.die_race.engine.bombs import deck_size
from designlab.die_race.engine.setup import setup_for
from designlab.die_race.engine.sprints import sprint_distance
from designlab.die_race.engine.supplies import Cards, Supply
from designlab.die_race.house_rules import DO
from designlab.die_race.rules import Rules
from designlab.model import progress
from designlab.share.die_race.aid import bombs_left
from designlab.share.kit.contents import Dial, Lookup, Verdict, bands
from designlab.words import listing

Key = tuple[range, ...]
"""The button chosen on each dial, as its band of numbers."""
MOST_CARDS, TRIAL_POSITIONS = 3, 40
LEAD_STEPS = 12
"""Leads are tried at so many points each way, closest together near 0."""


def sprint_guide(rules: Rules) -> Lookup:
    """Whether to sprint, by fuel, the rival's cards, actions, bombs, deck, a supply card held and the lead."""
    pile, actions = min(rules.max_dice, max(rules.fuel, 1)), max([rules.actions_per_turn, *rules.first_turn_actions])
    dials = [
        Dial("fuel", "My fuel, from all my cards", bands(1, pile, 8), or_more=True),
        Dial("rival", "Cards held by my best-placed rival", bands(0, min(pile, 5), 6), or_more=True),
        Dial("actions", "My actions left, with this one", bands(1, min(actions, 3), 3), or_more=True),
        Dial("bombs", "Bombs drawn", _last_few(rules.ending_bomb)),
        Dial("cards", "Cards left in the deck", bands(bombs_left(rules)[-1], deck_size(rules), 8)[::-1]),
    ]
    guide, keys = _Guide(rules, pile), list(product(*(dial.bands for dial in dials)))
    hands = [(), *guide.cards_that_matter(keys)]
    if hands[1:]:
        names = ["None of these", *(card.name for (card,) in hands[1:])]
        dials.append(Dial("held", "I hold", bands(0, len(hands) - 1, len(hands)), names=names))

    def answers(key: Key) -> dict[Key, list[Verdict]]:
        return {(*key, range(n, n + 1))[: len(dials)]: guide.verdicts(key, hand) for n, hand in enumerate(hands)}

    table = {key: lines for some in progress.each(answers, keys, "Working out advice") for key, lines in some.items()}
    taught = "a computer player taught for these rules, which is strong but not proved best"
    blind = {
        "any other supply card": rules.cards > rules.fuel + rules.bombs,
        "your dice": rules.roll_fuel == "when_drawn",
        "the finish": rules.past_the_end != "keep_counting",
    }
    basis = f"From {'perfect play' if guide.duel else taught}, with {rules.players} players"
    basis += ", and rounded to these buttons."
    if unseen := [what for what, matters in blind.items() if matters]:
        basis += f" It does not see {listing(unseen, 'or')}."
    return Lookup("sprint", "Should I sprint?", dials, table, basis, "My lead (below 0 if behind)")


def _last_few(ending: int) -> list[range]:
    """Runs of bombs drawn, for a dial. The last two matter most, so any before them share a button."""
    early = max(0, ending - 2)
    return [band for band in (range(early), *bands(early, ending - 1, 2)) if band]


class _Guide(MoveChooser):
    """Asks the best player for its move in a typical position for each setting of the dials."""

    def __init__(self, rules: Rules, pile: int) -> None:
        super().__init__(rules)
        self.rng = Random(0)
        self.pace = max(1, abs(float(sprint_distance(rules, pile).mean()))) / pile
        ahead = sorted({max(1, round(2 * pile * self.pace * (n / LEAD_STEPS) ** 1.7)) for n in range(LEAD_STEPS + 1)})
        self.leads = [*(-lead for lead in reversed(ahead)), 0, *ahead]

    def cards_that_matter(self, keys: Sequence[Key]) -> list[Cards]:
        """The few supply cards that change the advice most. Cards that act as a house rule does are seldom held."""
        some = self.rng.choices(keys, k=TRIAL_POSITIONS)
        plain = [self.moves(key, ()) for key in some]
        cards = [card for card in dict.fromkeys(setup_for(self.rules).deck) if card.effect not in ("none", "bomb")]

        def changes(card: Supply) -> int:
            held = (self.moves(key, (card,)) for key in some)
            return sum(a != b for one, other in zip(plain, held, strict=True) for a, b in zip(one, other, strict=False))

        effect = {card: changes(card) for card in cards if card.does.do not in DO}
        return [(card,) for card in sorted(filter(effect.get, effect), key=effect.__getitem__)[::-1][:MOST_CARDS]]

    def verdicts(self, key: Key, held: Cards) -> list[Verdict]:
        return _verdicts(self.leads, self.moves(key, held), _middle(key[0]))

    def moves(self, key: Key, held: Cards) -> list[int]:
        """The dice to sprint with at each of the `leads`, or 0 to scavenge. Empty if no game has this position."""
        rules, (fuel, rival, actions, bombs, cards) = self.rules, map(_middle, key)
        plain, piles = fuel - sum(card.fuel for card in held), (rival,) * (rules.players - 1)
        spare = rules.cards - rules.bombs - plain - len(held) - sum(piles)
        if spare < 0 or not 0 <= plain <= rules.fuel:
            return []
        left = min(max(cards - (rules.bombs - bombs), 0), spare, deck_size(rules) - rules.bombs)
        actions = min(actions, rules.actions_per_turn) if self.duel else actions
        faces = _middling_roll(rules, plain) if rules.roll_fuel == "when_drawn" else ()
        position = Position(rules, plain, (0,) * len(piles), piles, left, bombs, actions, held, faces=faces)
        space = round((spare - left) * self.pace / 3 / rules.players)
        rivals = {lead: max(space, -lead) for lead in self.leads}  # the best; any other is halfway there
        standings = [(best + lead, best, *[best // 2] * (rules.players - 2)) for lead, best in rivals.items()]
        return self.dice(position, standings, self.rng)


def _middle(band: range) -> int:
    return band[len(band) // 2]


def _middling_roll(rules: Rules, dice: int) -> tuple[int, ...]:
    """A typical roll, to stand for dice that were rolled as they were drawn."""
    return sorted((tuple(Random(n).choices(rules.die_faces, k=dice)) for n in range(9)), key=sum)[4]


def _verdicts(leads: Sequence[int], moves: Sequence[int], fuel: int) -> list[Verdict]:
    """Each run of leads with the same move. One run meets the next halfway between the leads tried."""
    runs = [(move, next(places)) for move, places in groupby(range(len(moves)), moves.__getitem__)]
    starts = [(leads[place - 1] + leads[place]) // 2 + 1 if place else None for _, place in runs]
    names = {0: "Scavenge", fuel: "Sprint"}
    return [
        Verdict(names.get(move, f"Sprint with only {move}"), _leads(start, end), start, bool(move))
        for (move, _), start, end in zip(runs, starts, [*starts[1:], None], strict=False)
    ]


def _leads(start: int | None, end: int | None) -> str:
    """The leads from `start` up to but not including `end`, in words.

    >>> _leads(None, -9), _leads(-9, 1), _leads(1, None)
    ('10 behind or worse', '9 behind to level', '1 ahead or better')
    """

    def say(lead: int) -> str:
        return f"{abs(lead):,} {'ahead' if lead > 0 else 'behind'}" if lead else "level"

    if start is None:
        return "at any lead" if end is None else f"{say(end - 1)} or worse"
    return f"{say(start)} or better" if end is None else " to ".join(dict.fromkeys([say(start), say(end - 1)]))
