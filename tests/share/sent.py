"""Made-up results, as a kit would send them."""

from designlab import die_race
from designlab.share.kit.results import GameResult, changed_rules

SHORT = die_race.Rules.basic(fuel=8)


def result(number, rules=SHORT, **parts):
    usual = {"game": rules.game, "version": "Short race", "rules": changed_rules(rules), "names": ["", ""]}
    return GameResult(id=str(number), **usual | {"scores": [30, 12], "winners": [1]} | parts)
