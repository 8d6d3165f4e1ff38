"""What the engine tells, in words: events for the log and for a table, and why it had to stop."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from designlab.die_race.engine.state import FURTHEST, MOST_ACTIONS, MOST_SPRINTS, MOST_STEPS, Fault, Zone
from designlab.die_race.engine.supplies import named
from designlab.die_race.rules import Rules
from designlab.odds.dice import MAX_DICE
from designlab.play.game import event_row
from designlab.words import listing, ordinal, plural

if TYPE_CHECKING:
    from designlab.die_race.engine.race import Race


def sentence(race: Race, event: str, seat: int, detail: int) -> str:
    """An event as the whole table sees it, told as it happens."""
    match event:
        case "stall":
            return "The turn limit stops the race."
        case "tie":
            return f"Players {listing(seat + 1 for seat in race.winners())} are tied for first."
        case "win":
            winners = listing(seat + 1 for seat in race.winners())
            return f"Players {winners} share the win." if race.winners()[1:] else f"Player {winners} wins."
    return f"Player {seat + 1} {_deed(race, event, seat, detail)}."


def _deed(race: Race, event: str, seat: int, detail: int) -> str:
    card, picked, dice = race.setup.card, race.zone(Zone.picked), ", ".join(map(str, race.dice))
    match event:
        case "draw":
            return f"turns up {card(detail)}" if card(detail).moment == "drawn" else "scavenges a card"
        case "draw_together":
            return f"turns up {named(race.zone(Zone.left))}"
        case "bomb":
            return f"draws the {ordinal(race['bombs_drawn'])} bomb"
        case "burn":
            lost = race.zone(Zone.left)
            kept = len(race.zone(seat)) - len(lost)
            return f"loses {named(lost) if lost else 'nothing'}" + (f", and keeps {plural(kept, 'card')}" * bool(kept))
        case "spend":
            return f"sprints on {named(race.zone(Zone.spent))}"
        case "roll":
            return f"{'shows' if race.rules.roll_fuel == 'when_drawn' else 'rolls'} {dice}"
        case "reroll":
            return f"rerolls {plural(detail, 'die', 'dice')}: {dice}"
        case "sprint":
            return f"drives {plural(detail, 'space')}, to space {race.positions[seat]}"
        case "use":
            target = race["task_detail"]
            return f"uses {card(detail).name}" + (f" on Player {target + 1}" if target >= 0 else "")
        case "move":
            return f"goes {'back' if detail < 0 else 'forward'} to space {race.positions[seat]}"
        case "peek":
            return "looks at the top of the deck"
        case "lose":
            return f"loses {named(picked)}"
        case "steal":
            return f"steals {plural(len(picked), 'card')} from Player {detail + 1}"
        case "shuffle":
            return f"shuffles {named(picked) if picked else 'nothing'} into the deck"
        case "style":
            return "goes out in style"
    return f"turns up {card(detail)} in the tie-break"


def row(race: Race, event: str, seat: int, detail: int) -> dict[str, Any] | None:
    """A draw, bomb, sprint, use of a card or move by a rule, hidden cards and all. Other events have no row."""
    match event:
        case "draw" | "use":
            own: dict[str, Any] = {"card": race.setup.card(detail).name}
        case "sprint":
            own = {"dice": len(race.dice), "spaces": detail}
        case "move":
            own = {"spaces": detail}
        case "bomb":
            own = {}
        case _:
            return None
    table = {"fuel": race.zone(seat).fuel, "lead": race.view(seat).lead, "bombs_drawn": race["bombs_drawn"]}
    return event_row(race, seat, event) | own | table


def fault(rules: Rules, fault: int, number: int) -> str:
    """Why a race cannot go on under these rules."""
    match fault:
        case Fault.too_many_dice:
            return f"A house rule or a card makes a sprint of {number:,} dice, and the limit is {MAX_DICE}."
        case Fault.too_many_actions:
            return f"A house rule or a card gives {number:,} more actions, and the limit is {MOST_ACTIONS:,}."
        case Fault.too_far:
            return f"The score, a house rule or a card adds up to {number:,}, and the limit is {FURTHEST:,} either way."
        case Fault.too_long:
            return f"A race can have {MOST_SPRINTS:,} sprints, and {MOST_STEPS:,} effects waiting; this one needs more."
    givers = [rule.sentence(rules) for rule in rules.house_rules if rule.do == "actions"]
    givers += [f"{card.name}: {card.sentence(rules)}" for card in rules.supplies if card.effect == "actions"]
    return f"Under these rules a turn can go on for ever. Limit this: {' '.join(givers)}"
