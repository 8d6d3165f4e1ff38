"""Compiling a game with Numba: marking its functions, keeping the machine code, and calling back to Python.

A game is written as plain functions of NumPy records, each marked `@compiled`. Python calls into it through a few
functions marked `@entry_point`. Numba is not imported until one of those is called, so exact answers never load it.
With NUMBA_DISABLE_JIT=1 the same functions run as Python, for debugging.

Compiled code allocates nothing: Python makes the records and passes them in. For whatever is better said in Python
(a formula, a sentence, a designer's own bot), it calls `ask_host`. Numba retries a call that it cannot type at every
level above it, so a mistake deep down, such as a `:=` inside an `and`, looks like a hang. Compile that function alone.
"""

import ctypes
import hashlib
import os
import sys
import tempfile
import threading
from collections import namedtuple
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np
from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from designlab.model import progress

F = TypeVar("F", bound=Callable[..., Any])
Record = Any
"""One item of a NumPy array whose type was made by `record`. Its fields are attributes."""
Host = Callable[[int, int, int, int], int | None]
"""(what is asked, three numbers) -> a number, if one is wanted."""

COMPILING = "Compiling the game, which takes a minute or two and happens only once"
_OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True}
"""No reference counts, no checks for division by zero, and no calls, which would take half of a game's time."""
_FAILED = -(2**63)
_MASK = 2**63 - 1

_marked: list[tuple[Callable[..., Any], dict[str, Any]]] = []
_calls = threading.local()
"""For each thread: the `host` of the call in progress, and any `error` that the host has raised."""
_one_at_a_time = threading.Lock()


def record(**fields: Any) -> np.dtype[Any]:
    """The type of a record. Each field is given as a type, or as (type, shape) for an array."""
    parts = [(name, *kind) if isinstance(kind, tuple) else (name, kind) for name, kind in fields.items()]
    return np.dtype((np.record, np.dtype(parts, align=True)))


def codes(*names: str) -> Any:
    """Names for the numbers 0, 1, 2 and so on, which compiled code can use. `_fields` has the name of each number.

    >>> Suit = codes("hearts", "spades")
    >>> Suit.spades, Suit._fields[0]
    (1, 'hearts')
    """
    return namedtuple("Codes", names)(*range(len(names)))


def compiled(function: F) -> F:
    """Mark a function for use in compiled code. Called from Python, it runs as Python."""
    _marked.append((function, {}))
    return function


def vectorised(function: F) -> F:
    """As `compiled`, for sums of floats that may be added in any order. They can then differ between processors."""
    _marked.append((function, {"fastmath": True}))
    return function


def entry_point(function: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a function that Python calls as `function(host, *arguments)`, always with the same types of arguments.

    The types are not checked after the first call, since that would take longer than a move does. The `host` answers
    its calls of `ask_host`, and may be None if it makes none. Other threads run meanwhile. Ctrl+C waits for it, so each
    call should be short.
    """
    machine_code: Callable[..., Any] | None = None

    def call(host: Host | None, *arguments: Any) -> Any:
        nonlocal machine_code
        machine_code = machine_code or _load(function, arguments)
        outer, _calls.host = getattr(_calls, "host", None), host
        try:
            return machine_code(*arguments)
        except _HostFailed:  # Ctrl+C can strike on the way into the host, before there is anything to catch it
            raise vars(_calls).pop("error", KeyboardInterrupt) from None
        finally:
            _calls.host = outer

    call.__doc__ = function.__doc__
    return call


# Calling back to Python


class _HostFailed(Exception):
    """Unwinds compiled code after its host has raised an error, which cannot pass through it."""


@compiled
def ask_host(what: int, first: int, second: int, third: int) -> int:
    """Call the host of the present call, and give its answer. If it raises an error, so does the entry point."""
    answer = _call_host(what, first, second, third)
    if answer == _FAILED:
        raise _HostFailed
    return answer


def _call_host(what: int, first: int, second: int, third: int) -> int:
    return _calls.host(int(what), int(first), int(second), int(third)) or 0


@ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_int64] * 4)  # type: ignore[untyped-decorator]
def _call_host_from_c(answer: Any, what: int, first: int, second: int, third: int) -> None:
    try:
        answer[0] = _calls.host(what, first, second, third) or 0
    except BaseException as error:
        _calls.error = error


# Random numbers


@compiled
def mix(number: int) -> int:
    """A hash of 63 bits, in the manner of SplitMix64. Only unsigned numbers may wrap in compiled code."""
    bits = np.uint64(number & _MASK) ^ np.uint64(0x9E3779B97F4A7C15)
    bits = np.multiply(bits ^ (bits >> np.uint64(30)), np.uint64(0xBF58476D1CE4E5B9))
    bits = np.multiply(bits ^ (bits >> np.uint64(27)), np.uint64(0x94D049BB133111EB))
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1))  # type: ignore[return-value]


@compiled
def seed_streams(streams: Any, seed: int) -> None:
    """Start each of an array of random streams. Two games on one seed get the same nth number from a stream."""
    for stream in range(len(streams)):
        streams[stream] = mix(mix(seed) ^ stream) >> 1


@compiled
def random_bits(streams: Any, stream: int) -> int:
    """The next 63 bits of one of the streams."""
    streams[stream] += 1
    return mix(streams[stream])


@compiled
def below(bits: int, limit: int) -> int:
    """Random bits as a number from 0 up to, but not including, a limit of at most 2**31."""
    return (bits >> 31) * limit >> 32


# Keeping the machine code


def _load(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """An entry point's machine code, from the disk if it is there. Processes take turns, so it is compiled once."""
    if (numba := _numba()).config.DISABLE_JIT:
        return function
    folder = _folder(function)
    is_new = not any(folder.glob("*/*.nbi"))
    if is_new and not progress.is_watched():
        _say_once(COMPILING)
    lock = FileLock(folder / "lock")
    while not lock.is_locked:
        progress.report(0, COMPILING if is_new else "Loading the game")
        with suppress(Timeout):
            lock.acquire(timeout=0.2)
    try:
        with _one_at_a_time:
            while _marked:
                marked, options = _marked.pop()
                numba.extending.register_jitable(**_OPTIONS, **options)(marked)
            usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            dispatcher = numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
            numba.config.CACHE_DIR = usual
            machine_code: Callable[..., Any] = dispatcher.compile(tuple(map(numba.typeof, arguments)))
    finally:
        lock.release()
    return machine_code


@cache
def _say_once(message: str) -> None:
    print(f"{message}.", file=sys.stderr)


@cache
def _numba() -> Any:
    """Numba, once it has been told to compile `_call_host` as a call of `_call_host_from_c`."""
    import numba
    from llvmlite import binding, ir
    from numba.core import cgutils
    from numba.extending import lower_builtin, type_callable

    binding.add_symbol("designlab_call_host", ctypes.cast(_call_host_from_c, ctypes.c_void_p).value)
    type_callable(_call_host)(lambda _: lambda what, first, second, third: numba.int64(*[numba.int64] * 4))

    @lower_builtin(_call_host, *[numba.int64] * 4)  # type: ignore[untyped-decorator]
    def call(_context: Any, builder: Any, _signature: Any, numbers: Any) -> Any:
        word = ir.IntType(64)
        answer, kind = cgutils.alloca_once_value(builder, word(_FAILED)), [word.as_pointer(), *[word] * 4]
        host = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ir.VoidType(), kind), "designlab_call_host"
        )
        builder.call(host, [answer, *numbers])
        return builder.load(answer)

    return numba


def _folder(entry: Callable[..., Any]) -> Path:
    """Where an entry point's machine code is kept.

    Numba misses a change in any file but the entry point's own, so the folder is named after all that goes into it.
    """
    numba, made_of = _numba(), dict[object, str]()
    _collect(entry, made_of)
    setting = repr((__file__, sys.version, numba.__version__, numba.config.BOUNDSCHECK, _OPTIONS))
    digest = hashlib.sha256("\n".join([setting, *made_of.values()]).encode()).hexdigest()
    kept = Path(os.environ.get("DESIGNLAB_COMPILED") or user_cache_path("designlab") / "compiled")
    folder = kept / f"{entry.__name__}-{digest[:16]}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder if os.access(folder, os.W_OK) else Path(tempfile.mkdtemp())


def _collect(function: Any, made_of: dict[object, str]) -> None:
    """Add a function's code to `made_of`, with every constant and compiled function that it names."""
    code, names = function.__code__, function.__code__.co_names
    made_of[function] = repr(
        (
            code.co_code,
            names,
            [each for each in code.co_consts if each is not function.__doc__ and not isinstance(each, CodeType)],
        )
    )
    own = function.__globals__
    modules = [vars(own[name]) for name in names if isinstance(own.get(name), ModuleType)]
    for scope in (own, *(each for each in modules if each["__name__"].startswith("designlab"))):
        for name in names:
            if isinstance(value := scope.get(name), FunctionType):
                if value not in made_of and value is not _call_host:
                    _collect(value, made_of)
            elif isinstance(value, int | float | tuple | np.generic | np.ndarray):
                made_of[scope["__name__"], name] = repr(value.tolist() if isinstance(value, np.ndarray) else value)
