"""An answer is plain data, so that any view can show it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from designlab.lazy import CONVERTERS
from designlab.model.estimate import Estimate
from designlab.odds import Distribution
from designlab.words import Number, number, percent

if TYPE_CHECKING:
    import altair as alt
    import pandas as pd

Cell = str | int | float | Fraction | None
Row = Mapping[str, Cell]
STALLING = 0.05
"""If this share of games have to be stopped, that is the headline of every question."""
STALL_FIRST = "Fix the stall first"


@dataclass(frozen=True)
class Method:
    """How an answer was found."""

    kind: Literal["exact", "solved", "simulated"] = "exact"
    detail: str = ""
    games: int | None = None
    seed: int | None = None
    stalled: float = 0
    """The share of games that would not end, and were stopped."""

    @classmethod
    def solved(cls, goal: str) -> Method:
        """The method of best play. `goal` completes "maximises ...", as "the chance to win" does."""
        return cls("solved", f"maximises {goal}")

    @classmethod
    def simulated(cls, games: int, seed: int, stalled: float = 0) -> Method:
        return cls("simulated", f"{games:,} games, seed {seed}, 95% intervals", games, seed, stalled)

    @classmethod
    def weakest(cls, methods: Iterable[Method]) -> Method:
        """The method to show for figures from all of these: simulated if any is, and stalled if any is."""
        methods = list(methods)
        weakest = max(methods, key=lambda m: (("exact", "solved", "simulated").index(m.kind), m.games or 0))
        return replace(weakest, stalled=max(method.stalled for method in methods))

    def beside(self, others: Iterable[Method]) -> Method:
        """This method, noting that some numbers are simulated if any of the table's `others` is."""
        rough = next((other for other in others if other.kind == "simulated"), None)
        if self.kind == "simulated" or not rough:
            return self
        detail = f"{self.detail}; numbers with a margin are simulated".lstrip("; ")
        return replace(
            self, detail=detail, games=rough.games, seed=rough.seed, stalled=max(self.stalled, rough.stalled)
        )

    def __str__(self) -> str:
        return self.kind.capitalize() + (f": {self.detail}" if self.detail else "")


@dataclass(frozen=True)
class Chart:
    """What to draw, by the names of columns. An `Estimate` is drawn with its interval.

    - "bars": `y` against `x`. Text in `x` makes horizontal bars, in the order of the rows.
    - "stacked": the same, with the series end to end.
    - "lines": `y` against `x`, with shaded `bands` between pairs of columns.
    - "heat": a grid of `x` by `y`, coloured by `series`, which may be a number or text.
    - "altair": a designer's own chart, as its Vega-Lite `spec`. An `Answer` makes this of any Altair chart.

    Several columns in `y`, or a `series` column, give a colour each.
    """

    kind: Literal["bars", "stacked", "lines", "heat", "altair"]
    x: str
    y: str | tuple[str, ...]
    series: str | None = None
    y_title: str = ""
    bands: tuple[tuple[str, str], ...] = ()
    reference: tuple[str, Number] | None = None
    """A labelled line at this value of `y`, such as ("Fair share", 0.5)."""
    colours: Mapping[str, str] = field(default_factory=dict)
    """CSS colours for series, or for the text in `x`, that have hues of their own."""
    rows: Sequence[Row] | None = None
    """What to draw, where it is not the answer's table."""
    spec: Mapping[str, Any] | None = None


def is_altair_chart(thing: object) -> bool:
    """Altair takes a second to load, and nothing can be one of its charts until it has been."""
    return "altair" in sys.modules and isinstance(thing, sys.modules["altair"].TopLevelMixin)


class Aim(NamedTuple):
    """Which way a metric is better, and what the best version of a game then has, such as "the fewest ties".

    With no such words, the metric stays out of a scorecard's headline. A metric that misses its `goal` is a flaw, which
    Find a fix sets out to mend unless it is given other goals.
    """

    way: Literal["less", "more"]
    best_has: str
    goal: float | None = None


class Threshold(NamedTuple):
    """A setting, such as a score to reach, that changes only some chances. A sweep of it need ask only once."""

    setting: str
    value: int
    chances: Mapping[str, Callable[[int], Number]]

    def at(self, value: int) -> dict[str, Number]:
        """Each of the chances, by the name of its metric, with the setting at this value."""
        return {metric: chance(value) for metric, chance in self.chances.items()}


@dataclass(frozen=True)
class Outcomes(Sequence[Row]):
    """The table of a distribution. It is made when first read, which a sweep never does."""

    heading: str
    result: Distribution

    def __len__(self) -> int:
        return len(self.result.outcomes)

    def __getitem__(self, place: Any) -> Any:
        return self._rows[place]

    @cached_property
    def _rows(self) -> tuple[Row, ...]:
        odds = self.result
        return tuple(
            {self.heading: x, "Chance": chance, "At least": odds.at_least(x), "At most": odds.at_most(x)}
            for x, chance in odds.items()
        )


@dataclass(frozen=True, repr=False)
class Answer:
    """A headline, named metrics, a table and a chart, with what they rest on. The chart may be an Altair chart.

    `chances` names the metrics, columns and rows (by their first cell) that are probabilities. Keep the
    names of metrics the same whatever the settings, so that they can be compared and swept. A panel shows
    the first four.
    """

    headline: str
    metrics: Mapping[str, Number]
    rows: Sequence[Row]
    chart: Chart
    method: Method = Method()
    chances: Collection[str] = ()
    assumptions: tuple[str, ...] = ()
    """The question adds the assumed rules that it uses; list only what is not a rule."""
    strategies: tuple[str, ...] = ()
    notice: str = ""
    """A caveat that must be read with the headline."""
    settings: Sequence[Mapping[str, Any]] = ()
    """For each row, the settings that it stands for, if any. A panel offers to apply them."""
    decision: str = ""
    """What the headline advises, as a short sentence with no full stop, in the same words whatever the figures."""
    undecided: bool = False
    """Whether it is too early for a decision that more games could bring."""
    aims: Mapping[str, Aim] = field(default_factory=dict)
    """For metrics that a designer wants less or more of, which way is better."""
    scopes: Mapping[str, str] = field(default_factory=dict)
    """For a metric that is about one table of several, which: such as "4 experts"."""
    threshold: Threshold | None = field(default=None, compare=False)
    decisive: int = 0
    """How many of the `assumptions`, from the first, would change the decision if they were read the other way."""

    def __post_init__(self) -> None:
        if is_altair_chart(self.chart):
            object.__setattr__(self, "chart", CONVERTERS["chart_from_altair"](self.chart))

    def __repr__(self) -> str:
        return f"<Answer ({self.method.kind}): {self.headline}>"

    def __str__(self) -> str:
        return str(CONVERTERS["answer_text"](self))

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return str(CONVERTERS["answer_html"](self))

    @classmethod
    def of(cls, result: Distribution, outcome: str, headline: str, **details: Any) -> Answer:
        """The usual answer about one distribution. `metrics`, `chances` and a `threshold` add to the usual ones."""
        reached = threshold.at(threshold.value) if (threshold := details.get("threshold")) else {}
        metrics = {"Average": result.mean(), **reached, **details.pop("metrics", {})}
        metrics |= {"Median": result.quantile(0.5), "Spread": result.spread()}
        chances = ("Chance", "At least", "At most", *details.pop("chances", ()), *reached)
        chart = details.pop("chart", Chart("bars", outcome, "Chance"))
        return cls(headline, metrics, Outcomes(outcome, result), chart, chances=chances, **details)

    def deciding(self, decision: str) -> Answer:
        """A copy whose headline opens with this decision or, if it is empty, with "Too early to say"."""
        headline = f"{decision or 'Too early to say'}. {self.headline}"
        return replace(self, headline=headline, decision=decision, undecided=not decision)

    def unless_stalled(self, rules: str = "these rules") -> Answer:
        """This answer or, if many of its games were stopped under the `rules` named, a copy that says so first."""
        if self.method.stalled < STALLING:
            return self
        stopped = f"Under {rules}, {percent(self.method.stalled)} of games were still going when they were stopped"
        return replace(
            self, headline=f"{stopped}, so the other figures mislead. If they are only long, raise the turn limit."
        ).deciding(STALL_FIRST)

    def noting(self, *caveats: str) -> Answer:
        """A copy with these caveats ahead of its notice. Any that are empty are left out."""
        return replace(self, notice=" ".join(filter(None, (*caveats, self.notice))))

    @property
    def columns(self) -> list[str]:
        """The names of the table's columns, in order."""
        return list(dict.fromkeys(column for row in self.rows for column in row))

    @property
    def figures(self) -> dict[str, Number]:
        """The metrics that a view shows: the first four. The what-if tools can use them all."""
        return dict(list(self.metrics.items())[:4])

    @property
    def drawn(self) -> Sequence[Row]:
        """The rows that the chart draws."""
        return self.rows if self.chart.rows is None else self.chart.rows

    @property
    def table(self) -> pd.DataFrame:
        """The same as `to_frame()`."""
        return self.to_frame()

    def to_frame(self, *, exact: bool = False) -> pd.DataFrame:
        """The rows as a pandas table of plain numbers; with `exact`, exact cells stay Fractions.

        A column that holds estimates is followed by "<name> (95% low)" and "<name> (95% high)".
        """
        return CONVERTERS["answer_frame"](self, exact)

    def to_altair(self) -> alt.TopLevelMixin:
        """The answer's chart as an ordinary Altair chart of its own columns, to restyle, layer or save."""
        chart: alt.TopLevelMixin = CONVERTERS["altair_chart"](self)
        return chart

    def label(self, metric: str) -> str:
        """A metric's name as it is shown, with the table that it is about."""
        return f"{metric} ({self.scopes[metric]})" if metric in self.scopes else metric

    def is_chance(self, name: str, row: Row | None = None) -> bool:
        """Whether this metric or column, or this row's cell of the column, is a probability."""
        return name in self.chances or (row is not None and next(iter(row.values()), None) in self.chances)

    def text(self, name: str, value: Cell, row: Row | None = None) -> str:
        """A metric or cell as it is shown, without its interval."""
        if value is None or isinstance(value, str):
            return value or ""
        return percent(value) if self.is_chance(name, row) else number(value)

    def interval(self, name: str, value: Cell, row: Row | None = None) -> str:
        """An estimate's 95% interval as "low to high". Empty for any other value."""
        if not isinstance(value, Estimate):
            return ""
        return f"{self.text(name, value.low, row)} to {self.text(name, value.high, row)}"

    def in_full(self, name: str, value: Cell, row: Row | None = None) -> str:
        """A metric or cell as it is shown, with any interval in brackets."""
        interval = self.interval(name, value, row)
        return self.text(name, value, row) + (f" ({interval})" if interval else "")
