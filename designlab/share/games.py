"""The games that have a kit for playtesters."""

from designlab import die_race, production
from designlab.model import Rules
from designlab.share.die_race.kit import MAKER as DIE_RACE
from designlab.share.kit.contents import KitMaker
from designlab.share.production.kit import MAKER as PRODUCTION

KITS: dict[type[Rules], KitMaker] = {die_race.Rules: DIE_RACE, production.Rules: PRODUCTION}
