"""What the simulated questions share."""

from typing import Annotated

from designlab.die_race.box import BOX
from designlab.die_race.rules import Rules
from designlab.model import Estimate, Setting

BotName = Annotated[str, Setting("Bot", "Who plays.", choices={name: name for name in BOX.bots})]


def all_rules_but(*overridden: str) -> tuple[str, ...]:
    """A simulated game rests on every rule, except those that the question sets for itself."""
    return tuple(name for name in Rules.fields() if name not in overridden)


def beyond_noise(change: Estimate) -> bool:
    return change.low > 0 or change.high < 0
