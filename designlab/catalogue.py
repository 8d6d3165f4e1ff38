"""Every game and every question, by name. Nothing registers itself: to add one, list its module here."""

from importlib import import_module
from types import ModuleType

from designlab import die_race, doomsday, own_game, production
from designlab.die_race.box import BOX as DIE_RACE
from designlab.doomsday.box import BOX as DOOMSDAY
from designlab.errors import unknown
from designlab.model import Question, Rules
from designlab.play import Box
from designlab.production.box import BOX as PRODUCTION

__all__ = ["QUESTIONS"]

_TOPICS = (
    "die_race.questions.sprints",
    "die_race.questions.bombs",
    "die_race.questions.adviser",
    "die_race.questions.solo",
    "die_race.questions.skill",
    "die_race.questions.ties",
    "die_race.questions.cards",
    "die_race.questions.seats",
    "die_race.questions.course",
    "die_race.questions.exploits",
    "die_race.playtest.question",
    "production.questions.demand",
    "production.questions.quarters",
    "production.questions.trading",
    "production.questions.prices",
    "production.questions.seats",
    "production.questions.supply",
    "production.questions.versions",
    "production.questions.strategy",
    "production.questions.readings",
    "doomsday.questions.exact",
    "doomsday.questions.balance",
    "doomsday.questions.cards",
    "own_game.questions",
)

RULES: dict[str, type[Rules]] = {game.Rules.game: game.Rules for game in (die_race, production, doomsday, own_game)}
BOXES: dict[str, Box] = {box.rules_type.game: box for box in (DIE_RACE, PRODUCTION, DOOMSDAY)}


def questions_in(*modules: ModuleType) -> list[Question]:
    """Every question that these modules define or import."""
    return [each for module in modules for each in vars(module).values() if isinstance(each, Question)]


QUESTIONS = {each.name: each for topic in _TOPICS for each in questions_in(import_module(f"designlab.{topic}"))}


def find_question(name: str | Question) -> Question:
    """The question of this name, spelled with hyphens or underscores. A `Question` is given back as it is."""
    if isinstance(name, Question):
        return name
    if (spelled := str(name).replace("_", "-")) not in QUESTIONS:
        raise unknown("question", spelled, QUESTIONS)
    return QUESTIONS[spelled]


def find_rules(game: str | type[Rules]) -> type[Rules]:
    """The class of a game's rules, from its name, such as "die_race". A class is given back as it is."""
    if isinstance(game, type):
        return game
    if (spelled := str(game).replace("-", "_")) not in RULES:
        raise unknown("game", spelled, RULES)
    return RULES[spelled]
