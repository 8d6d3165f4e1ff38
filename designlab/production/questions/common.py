"""What the questions about Production share."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Annotated, Any

from designlab.model import Answer
from designlab.play.match import Match
from designlab.play.reports import bot_setting, mirror_match
from designlab.production.box import BOX
from designlab.production.rules import Rules

DEFAULT_BOT = next(iter(BOX.bots))
EverySeat = Annotated[str, bot_setting(BOX)]
WORTH_HAVING = 0.1
"""A smaller average change in a price, in dollars, is no real difference."""
Ask = Callable[..., Answer]


def table_of(bot: str, rules: Rules) -> Match:
    return mirror_match(BOX, rules, BOX.bots[bot])


def dollars(amount: float) -> str:
    return f"{'−' if round(amount, 2) < 0 else ''}${abs(amount):,.2f}"


def other_readings(rules: Rules, *names: str) -> dict[str, dict[str, Any]]:
    """Each other way to read these open rules, by its words."""
    fields = [rules.fields()[name] for name in names]
    return {
        f"{field.label.lower()} {field.setting.show(value)}": {field.name: value}
        for field in fields
        for value in field.options()
        if value != getattr(rules, field.name)
    }


def cross_checked(*names: str) -> Callable[[Ask], Ask]:
    """Ask again under the other readings of these rules, and say where one gives another decision beyond noise.

    A headline opens with its decision, up to a colon.
    """

    def decorate(ask: Ask) -> Ask:
        @wraps(ask)
        def checked(rules: Rules, **params: Any) -> Answer:
            answer = ask(rules, **params)
            headline, decision = answer.headline, answer.headline.partition(":")[0]
            quicker = {"games": max(params["games"] // 2, 10)} if "games" in params else {}
            for reading, change in other_readings(rules, *names).items():
                other = ask(rules.with_changes(**change), **params | quicker).headline.partition(". ")[0].rstrip(".")
                if not other.startswith((decision + ":", "Too close to call")):
                    headline += f" But if {reading}, that changes. {other}."
            return replace(answer, headline=headline)

        return checked

    return decorate
