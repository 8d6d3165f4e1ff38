"""What the solved questions share: they answer for the basic game, and say so."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import basic_rules, left_out
from designlab.model import Answer, Method
from designlab.model.words import listing

DECK = ("fuel", "bombs", "ending_bomb", "max_dice")
TURNS = ("actions_per_turn", "after_bomb")
SCORING = ("die_faces", "score")
DUEL = (*DECK, *TURNS, *SCORING, "tie_break", "least_sprint")

FOR_DISTANCE = Method.solved("average distance")
TO_WIN = Method.solved("the chance to win")

Ask = Callable[..., Answer]


def basic_game(setting: str = "", *, two_players: bool = False) -> Callable[[Ask], Ask]:
    """Ask about the basic game whatever the rules, with a notice of exactly what that leaves out.

    The headline goes on from "Basic game, `setting`: ", so it starts in lower case.
    """

    def decorate(ask: Ask) -> Ask:
        @wraps(ask)
        def labelled(rules: Rules, **params: Any) -> Answer:
            basic, omitted = basic_rules(rules), left_out(rules)
            if two_players and rules.players != 2:
                basic, omitted = basic.with_changes(players=2), [*omitted, f"all but 2 of the {rules.players} players"]
            answer = ask(basic, **params)
            notice = f"This is the basic game of fuel and bombs. Left out: {listing(omitted)}." if omitted else ""
            return replace(
                answer,
                headline=f"Basic game{setting and ', '}{setting}: {answer.headline}",
                assumptions=(*basic.assumptions(["roll_fuel", "past_the_end"]), *answer.assumptions),
                notice=f"{notice} {answer.notice}".strip(),
            )

        return labelled

    return decorate


alone = basic_game("alone for the best average distance")
to_win = basic_game("two playing to win", two_players=True)
