"""A user's own code as a cache key, so that editing it never brings back an old answer."""

import pickle
import sys
from contextlib import suppress
from io import BytesIO
from types import CodeType, FunctionType, ModuleType
from typing import Any
from uuid import uuid4


def fingerprint(thing: object, seen: frozenset[int] = frozenset()) -> object:
    """What a user's function does, as a key: its code, and that of all that it names outside the library."""
    if isinstance(thing, property | classmethod | staticmethod):
        return fingerprint(thing.fget if isinstance(thing, property) else thing.__func__, seen)
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_names, [fingerprint(constant) for constant in thing.co_consts]
    if isinstance(thing, FunctionType) and not thing.__module__.startswith("designlab.") and id(thing) not in seen:
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        named = [thing.__globals__[name] for name in _names(thing.__code__) if name in thing.__globals__]
        return [fingerprint(part, seen | {id(thing)}) for part in (thing.__code__, thing.__defaults__, *cells, *named)]
    if isinstance(thing, FunctionType) and hasattr(thing, "made_of"):
        return fingerprint(thing.made_of, seen)
    if isinstance(thing, FunctionType) or (isinstance(thing, type | ModuleType) and _is_installed(thing)):
        return thing.__name__
    if isinstance(thing, type | ModuleType):
        parts = [*getattr(thing, "__bases__", ()), *(part for name, part in vars(thing).items() if _counts(name, part))]
        return [] if id(thing) in seen else [fingerprint(part, seen | {id(thing)}) for part in parts]
    with suppress(Exception):
        import joblib

        return joblib.hash(thing), [fingerprint(code, seen) for code in _CodeFinder(thing).found]
    return uuid4()  # what cannot be told apart is never taken from the cache


class _CodeFinder(pickle.Pickler):
    """Lists the functions and classes inside an object, of which its hash has only the names."""

    def __init__(self, thing: object) -> None:
        super().__init__(BytesIO())
        self.found: list[object] = []
        self.dump(thing)

    def reducer_override(self, part: object) -> Any:
        self.found += [part] if isinstance(part, FunctionType | type) and not _is_installed(part) else []
        return NotImplemented


def _counts(name: str, part: object) -> bool:
    return name in ("__init__", "__call__") or name[0] != "_" or (isinstance(part, FunctionType) and name[1:2] != "_")


def _names(code: CodeType) -> list[str]:
    return [
        *code.co_names,
        *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names(inner)),
    ]


def _is_installed(thing: FunctionType | type | ModuleType) -> bool:
    package = (thing.__name__ if isinstance(thing, ModuleType) else thing.__module__).partition(".")[0]
    in_python = package == "designlab" or package in sys.stdlib_module_names
    return in_python or "site-packages" in str(getattr(sys.modules.get(package), "__file__", ""))
