"""The changes that Find a fix tries on Die Race 2000, by the flaw that they treat. They are ours, not Dan Isaac's."""

from collections.abc import Mapping, Sequence
from typing import Any

from designlab.die_race.house_rules import HouseRule
from designlab.die_race.scoring import ROLL_SCORES
from designlab.model.rules import Remedies

Steps = Sequence[Mapping[str, Any]]
SEATS = range(4)
FIRST_TURN = "turn == seat"


def remedies_for(rules: Any, usual: Remedies) -> list[Remedies]:
    """The ideas for each flaw, and then others ahead of the `usual` of any game; less those that these rules have."""

    def adding(new: HouseRule) -> Steps:
        return [] if new in rules.house_rules else [{"house_rules": (*rules.house_rules, new)}]

    def rule(**words: Any) -> Steps:
        return adding(HouseRule(**words))

    def example(label: str) -> dict[str, Steps]:
        return {label: adding(HouseRule.examples()[label])}

    even_steps = [tuple(n * seat for seat in SEATS) for n in (1, 2, 3, 5)]
    first_step_doubled = [tuple(n * (seat + (seat > 0)) for seat in SEATS) for n in (1, 2)]
    shorter = range(rules.actions_per_turn - 1, 0, -1)
    seats: dict[str, Steps] = {
        "A head start for later seats": [
            {"head_start": each} for each in sorted(even_steps + first_step_doubled, key=sum)
        ],
        "Starting fuel for later seats": [
            {"starting_fuel": tuple(int(seat >= first) for seat in SEATS)} for first in reversed(SEATS[1:])
        ],
        "A shorter first turn": [{"first_turn_actions": (n,) * early} for n in shorter for early in SEATS[1:]],
        "The first half of the table has one action fewer in its first turn": rule(
            when="turn_start", do="actions", amount=-1, only_if=f"{FIRST_TURN} and seat <= players / 2"
        ),
        "The last seat has one action more in its first turn": rule(
            when="turn_start", do="actions", only_if=f"{FIRST_TURN} and seat == players"
        ),
        "Ties go to the later seat": [{"tie_break": "later_seat"}],
        "The tied draw on for the next bomb": [{"tie_break": "next_bomb"}],
        **example("The bomb's drawer goes back"),
    }
    stranded: dict[str, Steps] = {
        "On the last bomb, everyone may sprint once more": [{"last_sprint": True}],
        "A bomb takes only its drawer's pile": [{"bomb_hits": "drawer"}],
        "The bombs are spread through the deck": [{"bomb_spacing": "one_per_pile"}],
        "Everyone starts with fuel": [{"starting_fuel": (cards,) * len(SEATS)} for cards in (1, 2)],
        "Each scavenge moves you on a space": rule(when="scavenge", do="move"),
        **example("Everyone keeps a card from a bomb"),
        **example("Unspent fuel rolls you on at a bomb"),
    }
    runaway: dict[str, Steps] = {
        **example("Whoever is behind rolls an extra die"),
        **example("Whoever is last rolls an extra die"),
        **example("Whoever is behind gets an extra action"),
        **example("The leader discards each turn"),
        "Whoever is 8 or more behind rolls three extra dice": rule(
            when="roll", do="dice", amount=3, only_if="lead <= -8"
        ),
        "Bombs cannot be recycled": [{"returned_scrap": "no_bombs"}] if "return_scrap" in rules.verbs else [],
    }
    gaps = ("Worst seat gap", "Seat gap", "First seat wins", "Last seat wins")
    groups = [
        Remedies("Unfair seats", gaps, seats),
        Remedies(
            "Ties, and players left at the start",
            ("Worst tie rate", "Tie for first", "Most left at the start", *gaps),
            stranded,
        ),
        Remedies("A runaway leader", ("Comebacks", "Comeback", "Lead changes", "Winning margin", *gaps), runaway),
    ]
    groups = [group._replace(ideas=_untried(rules, group.ideas)) for group in groups]
    tried = [step for group in groups for steps in group.ideas.values() for step in steps]
    others: dict[str, Steps] = {
        "The lowest face is wild": [] if rules.wild_faces else [{"wild_faces": (min(rules.die_faces),)}],
        "Score the whole roll": [{"score": score} for score in ROLL_SCORES.values()],
        **example("A big sprint earns more"),
        **example("A hand limit of four cards"),
        "One card more or fewer": [
            {f"supplies.{card.name}.count": card.count + step}
            for card in rules.supplies
            for step in (-1, 1)
            if card.count + step >= 0
        ],
        **{label: steps for label, steps in usual.ideas.items() if any(step not in tried for step in steps)},
    }
    return [*groups, usual._replace(ideas=_untried(rules, others))]


def _untried(rules: Any, ideas: Mapping[str, Steps]) -> dict[str, Steps]:
    new = {label: [step for step in steps if not step.items() <= dict(rules).items()] for label, steps in ideas.items()}
    return {label: steps for label, steps in new.items() if steps}
