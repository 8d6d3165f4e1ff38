"""The games that have a kit for playtesters."""

from designlab.lazy import LoadedOnUse
from designlab.share.kit.contents import KitMaker

KITS: LoadedOnUse[KitMaker] = LoadedOnUse({g: f"designlab.share.{g}.kit:MAKER" for g in ("die_race", "production")})
"""Each game's kit, by the game's name."""
