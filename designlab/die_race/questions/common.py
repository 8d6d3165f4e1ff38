"""What the simulated questions share."""

from typing import Annotated

from designlab.die_race.box import BOX
from designlab.model import Setting

BotName = Annotated[str, Setting("Bot", "Who plays.", choices={name: name for name in BOX.bots})]
