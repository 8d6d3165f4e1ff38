"""Every game and every question, by name. Each is imported when it is first asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from designlab.errors import InputError, unknown
from designlab.lazy import LoadedOnUse
from designlab.model import Question, Rules

if TYPE_CHECKING:
    from designlab.play import Box

__all__ = ["QUESTIONS"]

TOPICS = {
    "die_race.questions.sprints": "sprint one-more-die boosts keep split",
    "die_race.questions.bombs": "bomb-timing game-draws bomb-gaps bomb-risk stacked-deck",
    "die_race.questions.adviser": "advise best-moves",
    "die_race.questions.solo": "solo-chart",
    "die_race.questions.skill": "race-skill rule-of-thumb",
    "die_race.questions.ties": "tie-verdict tie-causes",
    "die_race.questions.cards": "card-worth",
    "die_race.questions.seats": "race-seats",
    "die_race.questions.course": "race-turns race-track race-drama race-scorecard",
    "die_race.questions.exploits": "race-exploits",
    "whatif.die_race": "race-variants card-alternates",
    "die_race.playtest.question": "playtest",
    "production.questions.demand": "demand demand-ties one-more-gizmo ship-my-colour",
    "production.questions.quarters": "quarter-end shipments production-length",
    "production.questions.trading": "quarter-prices",
    "production.questions.prices": "production-prices price-track",
    "production.questions.seats": "production-seats opening-draw",
    "production.questions.supply": "production-components production-stalls",
    "production.questions.plans": "production-plans",
    "production.questions.scorecard": "production-scorecard",
    "whatif.production": "production-shares production-seed-cubes production-halves production-timers",
    "doomsday.questions.exact": "doomsday-clock doomsday-combo doomsday-answer",
    "doomsday.questions.simulated": "doomsday-scorecard doomsday-cards",
    "own_game.questions": "dice-pool special-cards bag-draw when-to-stop",
}
"""The names of the questions in each module. To add a question, list it here."""
REPLACED = {
    **{f"production-{name}": "production-plans" for name in ("skill", "own-colour", "buy-and-hold", "readings")},
    "steering": "production-plans",
    **{f"doomsday-{name}": "doomsday-scorecard" for name in ("seats", "length", "pace", "ties", "bots", "tp")},
    "doomsday-shift": "doomsday-cards",
}
"""For each question that an earlier release had, the one that took its place."""


class _Questions(LoadedOnUse[Question]):
    """Its `places` are modules, in which each question is found by its name."""

    def __getitem__(self, name: str) -> Question:
        if name in REPLACED:
            raise KeyError(_upgrade_step(name))
        in_module = vars(import_module(self.places[name])).values()
        return {each.name: each for each in in_module if isinstance(each, Question)}[name]


QUESTIONS = _Questions({name: f"designlab.{topic}" for topic, names in TOPICS.items() for name in names.split()})
RULES: LoadedOnUse[type[Rules]] = LoadedOnUse(
    {game: f"designlab.{game}:Rules" for game in ("die_race", "production", "doomsday", "own_game")}
)
BOXES: "LoadedOnUse[Box]" = LoadedOnUse({game: f"designlab.{game}.box:BOX" for game in RULES if game != "own_game"})


def find_question(name: str | Question) -> Question:
    """The question of this name, spelled with hyphens or underscores. A `Question` is given back as it is."""
    if isinstance(name, Question):
        return name
    if (spelled := str(name).replace("_", "-")) in REPLACED:
        raise InputError(_upgrade_step(spelled))
    if spelled not in QUESTIONS:
        raise unknown("question", spelled, QUESTIONS)
    return QUESTIONS[spelled]


def game_named_by(name: str) -> str | None:
    """The game that has this name, or a question of this name, such as "die_race" for "sprint". Nothing is loaded."""
    place = (RULES.places | QUESTIONS.places).get(REPLACED.get(name, name))
    return place and next(part for part in place.partition(":")[0].split(".") if part in RULES.places)


def find_rules(game: str | type[Rules]) -> type[Rules]:
    """The class of a game's rules, from its name, such as "die_race". A class is given back as it is."""
    if isinstance(game, type):
        return game
    if (spelled := str(game).replace("-", "_")) not in RULES:
        raise unknown("game", spelled, RULES)
    return RULES[spelled]


def _upgrade_step(removed: str) -> str:
    return f"The question {removed!r} is now part of {REPLACED[removed]!r}. Write that name in its place."
