"""What a playtester reports of one game, and the code that carries it: DLR2.<Base64>.END, anywhere in a text.

In format 2 the Base64 holds UTF-8 JSON and then its CRC-32. Format 1 had the JSON alone.
"""

import re
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, TypeVar
from zlib import crc32

from pydantic import BaseModel, ConfigDict, Field

from designlab.errors import InputError
from designlab.model import Rules
from designlab.words import plural

FORMAT = 2
MAX_TEXT, MAX_SEATS, MAX_QUESTIONS = 1_000, 6, 10
CODE = re.compile(r"DLR\d+\.[^.]*?(?:\.(?:END)?|(?=DLR\d+\.)|$)")
"""A code, whole or cut short, in a text that has been `unwrapped`."""
R = TypeVar("R", bound=Rules)
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Milliseconds = Annotated[int, Field(ge=0, le=2**44)]
"""Since 1970, by the tester's clock; 0 if the code does not say."""


class GameResult(BaseModel):
    """One phone's report of one game. The lists of players are in turn order."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    id: Text
    """A report that is sent again, corrected or not, keeps it."""
    game: Text
    version: Text
    """The name that the kit gave the rules."""
    rules: dict[str, Any]
    """Those that differ from the standard game."""
    names: Annotated[list[Text], Field(min_length=2, max_length=MAX_SEATS)]
    scores: Annotated[list[Annotated[float, Field(ge=-1e12, le=1e12)]], Field(max_length=MAX_SEATS)] = []
    winners: list[Annotated[int, Field(ge=1, le=MAX_SEATS)]] = []
    """Seats, from 1."""
    minutes: Annotated[float, Field(ge=0, le=100_000)] | None = None
    answers: Annotated[list[tuple[Text, Text]], Field(max_length=MAX_QUESTIONS + 1)] = []
    sent: Milliseconds = 0
    """When this code was made."""
    played: Milliseconds = 0
    """When the game ended, or was first reported. A correction keeps it."""
    phone: Text = ""
    """Random for each phone, so that two of its games are never taken for one."""

    @property
    def code(self) -> str:
        """The report as text to send, in the newest format."""
        body = self.model_dump_json().encode()
        return f"DLR{FORMAT}.{b64encode(body + _checksum(body)).decode()}.END"

    @property
    def when(self) -> int:
        """The best that is known of when the game was played, in milliseconds since 1970; 0 if nothing is."""
        return self.played or self.sent

    def rules_of(self, rules_type: type[R]) -> R:
        """The rules that it was played under. They may not name a file, which would be of the sender's choosing."""
        fields = rules_type.fields()
        for name, value in self.rules.items():
            if name not in fields or (fields[name].kind == "rows" and not isinstance(value, list)):
                raise InputError(f"This designlab cannot read their rule {name[:40]!r}.")
        return rules_type(**self.rules)


def changed_rules(rules: Rules) -> dict[str, Any]:
    """The rules that differ from the standard game, as JSON values."""
    usual = type(rules)().model_dump(mode="json")
    return {name: value for name, value in rules.model_dump(mode="json").items() if value != usual[name]}


def latest(results: Iterable[GameResult]) -> dict[str, GameResult]:
    """The last one sent for each id. So a correction stands even if the code that it corrects comes in after it."""
    by_id: dict[str, GameResult] = {}
    for result in results:
        if result.sent >= by_id.get(result.id, result).sent:
            by_id[result.id] = result
    return by_id


def unwrapped(text: str) -> str:
    """The text without the spaces, line breaks and quotation marks that mail and chat put into a long code."""
    return re.sub(r"[\s>\0\xad\u200b]+", "", text)


def read_results(text: str) -> tuple[list[GameResult], list[str]]:
    """The results in any text, such as a whole chat, and sentences on any codes that were left out."""
    found = [result_in(code) for code in CODE.findall(unwrapped(text))]
    read = [each for each in found if isinstance(each, GameResult)]
    results = list(latest(read).values())
    left_out = Counter({"sent before": len(read) - len(results)}) + Counter(why for why in found if type(why) is str)
    return results, [f"Left out {plural(count, 'code')} as {why}." for why, count in left_out.items()]


@lru_cache(maxsize=50_000)  # the whole inbox is read for each result that comes in
def result_in(code: str) -> GameResult | str:
    """The result in one code or, if there is none, what is wrong with the code."""
    version, base64, *_ = code.split(".")
    if version not in ("DLR1", "DLR2"):
        return "made by a newer designlab"
    try:
        content = b64decode(base64)
        body = content if version == "DLR1" else content[:-4]
        if content != body and content != body + _checksum(body):
            raise ValueError("The checksum is wrong.")
        result = GameResult.model_validate_json(body)
    except ValueError:
        return "cut short or damaged; a code runs from DLR to END"
    if max([len(result.scores), *result.winners]) > len(result.names) or len({*result.winners}) < len(result.winners):
        return "impossible, with a winner or a score for nobody at the table"
    return result


def _checksum(body: bytes) -> bytes:
    """Four bytes that any change of one character in the code will spoil."""
    return crc32(body).to_bytes(4, "big")
