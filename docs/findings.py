"""Writes findings.md, its pictures and the start page's summary. Run it as `.venv/bin/python docs/findings.py`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from designlab import die_race, production
from designlab.catalogue import QUESTIONS
from designlab.model import Answer, Rules
from designlab.model.answer import Row
from designlab.views.charts import as_svg
from designlab.views.marks import Plot
from designlab.whatif import compare
from designlab.whatif.fixes import in_sentences
from designlab.words import listing, rough_percent

PAGE = Path(__file__).with_suffix(".md")
SUMMARY = PAGE.parents[1] / "data/findings.md"
OPENING = """# Findings

What the workbook says about *Die Race 2000*, by Dan Isaac, and *Production*, by Dwight Sullivan, under the standard \
rules. In the workbook each of these is a live panel that follows your own rules.

**Exact** figures are counted. **Solved** ones come from the best possible play. **Simulated** ones come from games \
between computer players, with a 95% interval in brackets. Where a designer's text is silent we had to assume a rule, \
and each finding lists those.
"""
CLOSING = (
    "`.venv/bin/python docs/findings.py` writes this page. A test fails when its exact or solved figures are stale.\n"
)


@dataclass
class Finding:
    """One question's answer as a section of the page: its headline, a picture, a table and what it rests on."""

    question: str
    background: str
    """What a reader who does not know the game needs first."""
    rules: Rules | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    rows: Callable[[Answer], Sequence[Row]] = lambda answer: answer.rows
    """The table to print, where the answer's own is too long for a page."""
    is_simulated: bool = False
    title: str = ""
    """Its heading, if not the question's own title."""
    rules_file: str = ""
    """The file that holds its rules, if they are a proposal."""
    beside_the_written: bool = False
    """Whether to compare its rules with the standard ones."""

    @cached_property
    def answer(self) -> Answer:
        if self.rules and self.beside_the_written:
            versions = type(self.rules)(), self.rules
            return compare(QUESTIONS[self.question], *versions, names=["As written", "Our proposal"])
        return QUESTIONS[self.question](self.rules, **self.settings)

    @property
    def picture(self) -> str:
        """The path of its picture, from the page."""
        return f"images/findings/{self.question}{'-proposal' * bool(self.rules_file)}.svg"

    def markdown(self) -> str:
        """Its section of the page."""
        answer, title = self.answer, self.title or QUESTIONS[self.question].title
        basis = "\n".join(f"- {text}" for text in (*answer.strategies, *(f"Assumed: {a}" for a in answer.assumptions)))
        paragraphs = [
            f"## {title}",
            self.background,
            f"**{answer.headline}**",
            f"![A chart of this answer]({self.picture})",
            answer.notice,
            table(answer, self.rows(answer)),
            f"*{answer.method}.* To ask it yourself: `python3 run.py ask {self.question}{self._options()}`",
            basis and f"<details><summary>What it rests on</summary>\n\n{basis}\n\n</details>",
        ]
        return "\n\n".join(filter(None, paragraphs)) + "\n"

    def _options(self) -> str:
        basic = " --rules data/die_race/basic.toml" if self.rules == BASIC else ""
        basic += " --rules data/die_race/default.toml" * self.beside_the_written
        basic += self.rules_file and f" --rules {self.rules_file}"
        return basic + "".join(f" --set {name}={value}" for name, value in self.settings.items())


def table(answer: Answer, rows: Sequence[Row]) -> str:
    """These rows as a Markdown table, with each number as the answer shows it."""
    columns = list(dict.fromkeys(column for row in rows for column in row))

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    aligned = ("---" if any(isinstance(row.get(name), str) for row in rows) else "--:" for name in columns)
    body = (line(answer.in_full(name, row.get(name), row) for name in columns) for row in rows)
    return "\n".join([line(columns), line(aligned), *body])


def with_fractions(answer: Answer) -> list[Row]:
    """Each distance of a sprint, with its chance as a fraction too."""
    return [
        {
            "Distance": row["Distance"],
            "Exactly": str(row["Chance"]),
            "Chance": row["Chance"],
            "At least": row["At least"],
        }
        for row in answer.rows
    ]


def every_fifth(answer: Answer) -> list[Row]:
    """The rows whose first cell is a multiple of five."""
    return [row for row in answer.rows if int(row[answer.columns[0]]) % 5 == 0]


def only(*columns: str) -> Callable[[Answer], list[Row]]:
    """A function that gives just these columns of an answer's table."""
    return lambda answer: [{name: row[name] for name in columns} for row in answer.rows]


BASIC = die_race.Rules.basic()
RACE_PROPOSAL = die_race.Rules.load(PAGE.parents[1] / "data/die_race/proposal.toml")
PRODUCTION_PROPOSAL = production.Rules.load(PAGE.parents[1] / "data/production/proposal.toml")
BAG = {"blue": 9, "green": 7, "purple": 3, "yellow": 3, "red": 3, "orange": 3}
RACE = Finding(
    "race-scorecard",
    "Each figure is at its worst over two, three and four players, and over experts and casual players. The *seat gap* "
    "is the best seat's chance to win less the worst seat's. The proposal is ours, not Dan Isaac's, and *Find a fix* "
    f"found it. {' '.join(in_sentences(RACE_PROPOSAL))}",
    RACE_PROPOSAL,
    is_simulated=True,
    title="What do we propose for Die Race 2000?",
    rules_file="data/die_race/proposal.toml",
    beside_the_written=True,
)
PLANS = Finding(
    "production-plans",
    "Every build lowers its colour's potential, so a player can sabotage a rival by building that rival's colour "
    "one gizmo at a time. *Friends* never do. *Experts* use the plans that a search found hardest to beat.",
    rows=only("Plan", "Wins among friends", "Wins among experts", "What it does"),
    is_simulated=True,
)
MENDED_PLANS = Finding(
    "production-plans",
    "This proposal is ours, not Dwight Sullivan's. Building no longer drops a colour's potential, and a quarter "
    "lasts a fixed number of rounds, as his own notes weigh.",
    PRODUCTION_PROPOSAL,
    rows=only("Plan", "Wins among friends", "Wins among experts"),
    is_simulated=True,
    title="What do we propose for Production?",
    rules_file="data/production/proposal.toml",
)
FINDINGS = [
    RACE,
    Finding(
        "sprint",
        "In *Die Race 2000* players draw fuel cards, and spend them in a sprint with one die for each. A sprint scores "
        "the best of *value × count × dice* over the values that show.",
        rows=with_fractions,
    ),
    Finding("one-more-die", "Waiting for more fuel is the bait, since a bomb may cost you what you hold."),
    Finding(
        "bomb-timing",
        "Bombs are shuffled in among the fuel. The table gives the chance that each comes on exactly that draw.",
        rows=every_fifth,
    ),
    Finding("game-draws", "The bombs are also the game's clock.", rows=every_fifth),
    Finding(
        "best-moves",
        "This is the basic game for two, of fuel and bombs alone. Your lead is your score less your rival's.",
        BASIC,
        title="When should I sprint?",
    ),
    Finding(
        "tie-verdict",
        "As written, a tie goes to whoever drew the final bomb, even an *outsider* who is not among the tied.",
        rows=only("Tie rule", "Worst seat gap", "Most outsider wins"),
        is_simulated=True,
    ),
    Finding(
        "race-seats",
        "At each table everyone plays alike, so any edge comes from the order of play.",
        rows=only("Table", "Seat gap", "Ties", "Left at the start"),
        is_simulated=True,
    ),
    Finding(
        "demand",
        "In *Production* each shipment draws gizmos from a bag, and the colours that come out most often rise most in "
        f"the market. Here the bag holds {listing(f'{count} {colour}' for colour, count in BAG.items())}.",
        settings=BAG,
    ),
    PLANS,
    MENDED_PLANS,
]


def summary() -> str:
    """What we found in each game and what we propose, as a table for the workbook's start page."""

    def flaws(version: str) -> str:
        seat_gap, ties, left = (row[version] for row in RACE.answer.rows[:3])
        return (
            f"the seats are {seat_gap * 100:.0f} points apart, {rough_percent(ties)} of games are tied, and "
            f"{rough_percent(left)} of players never leave the start."
        )

    def plans(finding: Finding) -> str:
        saboteur = rough_percent(finding.answer.metrics["Saboteur wins"])
        return f"{finding.answer.decision}: among friends, one saboteur wins {saboteur} of games."

    price = listing(
        f"“{row['Figure']}” goes from {rough_percent(row['As written'])} to {rough_percent(row['Our proposal'])}"
        for row in RACE.answer.rows
        if row["Leads"] == "As written"
    )
    mended = f"At worst, {flaws('Our proposal')}" + f" The price is that {price}." * bool(price)
    games = {
        "Die Race 2000": (f"At the worst tables, {flaws('As written')}", RACE, mended),
        "Production": (plans(PLANS), MENDED_PLANS, plans(MENDED_PLANS)),
    }
    return "".join(
        f"### *{game}*\n\n- **As written.** {found}\n- **We propose:** {' '.join(in_sentences(each.rules))}\n"
        f"- **With that.** {then}\n\n"
        for game, (found, each, then) in games.items()
    )


def write() -> None:
    """Work out every finding, and replace the page and its pictures."""
    for finding in FINDINGS:
        (path := PAGE.parent / finding.picture).parent.mkdir(exist_ok=True)
        path.write_text(as_svg(Plot(finding.answer), background="white", padding=12), encoding="utf-8")
    PAGE.write_text("\n".join([OPENING, *(each.markdown() for each in FINDINGS), "---\n", CLOSING]), encoding="utf-8")
    SUMMARY.write_text(summary(), encoding="utf-8")


if __name__ == "__main__":
    write()
