"""Which of several versions of a game to choose. Each is played on the same seeds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from designlab.model import Answer, Chart, Estimate
from designlab.model.answer import Row
from designlab.play.game import Bot, Box
from designlab.play.match import mirror_match
from designlab.play.reports import simulated
from designlab.play.simulation import run
from designlab.play.tally import OfGame, win_of
from designlab.play.trials import SideBySide
from designlab.words import listing, number, percent

WORTH_A_CHANGE = 0.03
"""Of the first version's value."""


class Gauge(NamedTuple):
    """A measure as the designer knows it. To decide a choice, it needs to say what `less` gives, and how it `reads`."""

    label: str
    measure: str
    unit: Literal["", "%", "$"] = ""
    less: str = ""
    reads: str = "{}"

    def show(self, value: float) -> str:
        plain = number(round(value) if value > 100 else value)
        return {"%": percent(value), "$": f"${value:,.2f}", "": plain}[self.unit]


TURNS = Gauge("Turns", OfGame.TURNS, "", "a shorter game", "it takes {} turns")
MARGIN = Gauge("Winning margin", OfGame.MARGIN, "", "a closer finish", "the winner is {} clear")
FIRST_SEAT = Gauge("First seat wins", win_of(0), "%", "less of an edge for the first seat", "it wins {}")
LEAD_CHANGES = Gauge("Lead changes", OfGame.LEAD_CHANGES)


@dataclass(frozen=True, eq=False)
class Versions:
    """A report on some named changes of rules. The first is the base, and the first gauge decides."""

    changes: Mapping[str, Mapping[str, Any]]
    gauges: tuple[Gauge, ...]
    asides: Collection[str] = ()
    """Versions that are shown but never chosen, because they rest on a number of ours."""

    def __call__(self, box: Box, rules: Any, bot: Bot, games: int, seed: int) -> Answer:
        trials = {name: mirror_match(box, rules.with_changes(**each), bot) for name, each in self.changes.items()}
        tally = run(SideBySide(trials, paired=[gauge.measure for gauge in self.gauges]), games, seed)
        (base, *others), (aim, *rest) = self.changes, self.gauges
        means = {name: {gauge: tally[name].mean(gauge.measure) for gauge in self.gauges} for name in self.changes}

        def change(name: str, gauge: Gauge) -> Estimate:
            return tally[name].change(gauge.measure)

        best = min((name for name in others if name not in self.asides), key=lambda name: means[name][aim])
        if not change(best, aim).side():
            verdict = f"Too close to call, for {aim.less}"
        else:
            is_better = -change(best, aim) > WORTH_A_CHANGE * abs(means[base][aim])
            verdict = f"For {aim.less}, {f'choose “{best.lower()}”' if is_better else f'keep “{base.lower()}”'}"
        values = [
            f"{aim.show(means[name][aim])} with “{name.lower()}”{'' if change(name, aim).side() else ' (within noise)'}"
            for name in others
        ]
        effects = [
            f"{gauge.label.lower()} from {gauge.show(means[base][gauge])} to {gauge.show(means[best][gauge])}"
            for gauge in rest
            if change(best, gauge).side()
        ]
        beside = f"also moves {listing(effects)}" if effects else "moves nothing else beyond noise"
        rows: list[Row] = [{"Version": name, **{g.label: mean for g, mean in means[name].items()}} for name in means]
        metrics = {f"{aim.label}, {name.lower()}": means[name][aim] for name in means}
        return simulated(
            tally,
            bot,
            f"{verdict}: with “{base.lower()}” {aim.reads.format(aim.show(means[base][aim]))}, against "
            f"{listing(values)}. “{best}” {beside}.",
            metrics,
            rows,
            Chart("bars", "Version", aim.label),
            chances=[*(g.label for g in self.gauges if g.unit == "%"), *(metrics if aim.unit == "%" else ())],
            assumptions=(f"A version must gain {WORTH_A_CHANGE:.0%} on “{base.lower()}” to be worth the change",),
            settings=list(self.changes.values()),
            decision=verdict if change(best, aim).side() else "",
        )
