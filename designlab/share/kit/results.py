"""The results that playtesters send: codes such as DLR1.<JSON in Base64>.END, anywhere in a text."""

import json
import re
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from designlab.errors import InputError
from designlab.files.incoming import check_size, decode
from designlab.files.places import home
from designlab.model import Rules
from designlab.words import listing, plural

FORMAT = 1
MAX_TEXT, MAX_SEATS, MAX_QUESTIONS = 1_000, 6, 10
MAX_FILE = 5_000_000
INBOX = "returned.txt"
_NO_CODE = "It has no result code."
R = TypeVar("R", bound=Rules)
Text = Annotated[str, Field(max_length=MAX_TEXT)]


class GameResult(BaseModel):
    """One game, as a kit reports it. The lists of players are in turn order."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    id: Text
    """A result that is sent again, corrected or not, keeps it."""
    game: Text
    version: Text
    """The name that the kit gave the rules."""
    rules: dict[str, Any]
    """Those that differ from the standard game."""
    names: Annotated[list[Text], Field(min_length=2, max_length=MAX_SEATS)]
    scores: Annotated[list[Annotated[float, Field(ge=-1e12, le=1e12)]], Field(max_length=MAX_SEATS)] = []
    winners: list[Annotated[int, Field(ge=1, le=MAX_SEATS)]] = []
    minutes: Annotated[float, Field(ge=0, le=100_000)] | None = None
    answers: Annotated[list[tuple[Text, Text]], Field(max_length=MAX_QUESTIONS + 1)] = []
    sent: int = 0
    """When the code was made, in milliseconds by the tester's clock."""

    @property
    def code(self) -> str:
        return f"DLR{FORMAT}.{b64encode(self.model_dump_json().encode()).decode()}.END"

    def rules_of(self, rules_type: type[R]) -> R:
        """A sheet's name in place of its rows would make us open a file of the sender's choosing."""
        fields = rules_type.fields()
        for name, value in self.rules.items():
            if name not in fields or (fields[name].kind == "rows" and not isinstance(value, list)):
                raise InputError(f"This designlab cannot read their rule {name[:40]!r}.")
        return rules_type(**self.rules)


Judge = Callable[[Any, Sequence[GameResult]], str]
"""Says how the results of real games stand against the odds of their rules."""


class Review(NamedTuple):
    """What came back for one version of the rules."""

    heading: str
    changes: list[str]
    verdict: str
    comments: dict[str, list[str]]
    """By question."""


class Received(NamedTuple):
    results: list[GameResult]
    """Of those with one id, the latest."""
    notes: list[str]


def changed_rules(rules: Rules) -> dict[str, Any]:
    usual = type(rules)().model_dump(mode="json")
    return {name: value for name, value in rules.model_dump(mode="json").items() if value != usual[name]}


def _latest(results: Iterable[GameResult]) -> dict[str, GameResult]:
    """By id. A correction stands even if the code that it corrects comes in after it."""
    latest: dict[str, GameResult] = {}
    for result in results:
        if result.sent >= latest.get(result.id, result).sent:
            latest[result.id] = result
    return latest


def read_results(text: str) -> Received:
    """Mail and chat may have wrapped the codes, quoted them, and put anything between them."""
    codes = re.findall(r"DLR(\d+)\.([^.]*?)(?=\.|DLR\d+\.|$)", re.sub(r"[\s>]+", "", text))
    newer, read = sum(number != str(FORMAT) for number, _ in codes), []
    for number, body in codes:
        with suppress(ValueError):
            read += [GameResult.model_validate_json(b64decode(body))] if number == str(FORMAT) else []
    results = list(_latest(read).values())
    left_out = {
        "as sent before": len(read) - len(results),
        "as cut short or damaged; a code runs from DLR to END": len(codes) - len(read) - newer,
        "as made by a newer designlab": newer,
    }
    return Received(results, [f"Left out {plural(n, 'code')} {why}." for why, n in left_out.items() if n])


def inbox() -> Path:
    return home() / "data" / "playtests" / INBOX


def kept_results() -> list[GameResult]:
    return read_results(inbox().read_text("utf-8", "replace")).results if inbox().is_file() else []


def keep_results(results: list[GameResult]) -> int:
    """Add to the workbook's inbox, a code to a line. Says how many were new to it."""
    known = _latest(kept_results())
    news = [result for result in _latest([*known.values(), *results]).values() if known.get(result.id) != result]
    try:
        inbox().parent.mkdir(parents=True, exist_ok=True)
        with inbox().open("a", encoding="utf-8") as file:
            file.write("".join(f"{result.code}\n" for result in news))
    except OSError as error:
        raise InputError(f"{inbox()} cannot be written: {error.strerror}.") from None
    return sum(result.id not in known for result in news)


def take_in(files: Mapping[str, bytes]) -> str:
    """Keep the results in these texts, by name, and say what came of it."""
    results, notes = [], []
    for name, content in files.items():
        try:
            check_size("It is", len(content), MAX_FILE)
            found = read_results(decode(content))
        except InputError as refusal:
            found = Received([], [str(refusal)])
        results += found.results
        notes += [f"{name}: {note}" for note in found.notes or ([] if found.results else [_NO_CODE])]
    new = keep_results(results)
    if repeats := len(results) - new:
        notes.insert(0, f"{plural(repeats, 'result')} had come before; the latest counts.")
    return " ".join([f"Added {plural(new, 'result')}.", *notes])


def review(rules_type: type[Rules], results: Iterable[GameResult], judge: Judge) -> list[Review]:
    """This game's results, grouped by their rules, with the version that came in last first."""
    versions = defaultdict[str, list[GameResult]](list)
    for result in reversed([result for result in results if result.game == rules_type.game]):
        versions[json.dumps(result.rules, sort_keys=True)].insert(0, result)
    return [_review(rules_type, own, judge) for own in versions.values()]


def _review(rules_type: type[Rules], results: list[GameResult], judge: Judge) -> Review:
    changes, comments = [], defaultdict(list)
    for question, answer in (pair for result in results for pair in result.answers):
        comments[question].append(answer)
    try:
        rules = results[0].rules_of(rules_type)
        changes = [f"{rule}: {now}" for rule, _, now in rules.differences(rules_type())]
        verdict = judge(rules, results)
    except InputError as refusal:
        verdict = f"These cannot be set against the odds. {refusal}"
    names = listing(dict.fromkeys(result.version for result in results), "or")
    return Review(f"{names}: {plural(len(results), 'result')}", changes, verdict, comments)
