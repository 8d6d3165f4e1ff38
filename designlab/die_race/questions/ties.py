"""Questions about ties, and the rules that break them."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from designlab.die_race.questions.common import DOUBTS, TABLE_SIZES, Learn
from designlab.die_race.questions.endings import Endings, tie_breaks, under_best_play, under_habits
from designlab.die_race.questions.habits import GAMES, Odds, Seats, about_habits, answer_from, sprints_at
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import DUEL
from designlab.die_race.solvers.matchup import perfect_finish, play_differs
from designlab.errors import InputError, NotCovered
from designlab.model import Answer, Chart, Estimate, Setting, progress, question
from designlab.model.answer import Row, within
from designlab.play.reports import seat_gap, seat_name
from designlab.play.simulation import Games, Seed
from designlab.words import Number, listing, number, ordinal, percent, plural

RULE_NAMES = {
    "final_bomb": "Final bomb",
    "next_bomb": "Next bomb",
    "shared": "Shared win",
    "tied_drawer": "Drawer, if tied",
    "later_seat": "Later seat",
    "longest_sprint": "Longest sprint",
}
NO_SPARE_BOMB = "Drawing for the next bomb needs a spare one, and this game ends on its last."
TOO_SMALL_TO_FEEL = 0.01
TOO_SMALL_TO_SHOW = 0.001


def _in_points(chance: Number) -> str:
    return plural(round(float(chance) * 100, 1), "point")


def _widening(endings: Endings, name: str) -> Number:
    """What a tie rule adds to the written rule's seat gap. Its noise is only that of the games that it changes."""
    wins, shifts = endings.wins[name], endings.shifts[name]
    ends = (shifts[wins.index(pick(wins))] for pick in (max, min))
    return within(float(seat_gap(wins)) - seat_gap(endings.wins["final_bomb"]), *ends)


def _side_by_side(rules: Rules, endings: Endings) -> Answer:
    gaps = {name: seat_gap(wins) for name, wins in endings.wins.items()}
    fairest, written = min(gaps, key=gaps.__getitem__), gaps["final_bomb"]
    if not _is_fairer(endings, fairest, TOO_SMALL_TO_SHOW):
        verdict = "no rule is clearly fairer to the seats than the final bomb, which leaves"
    else:
        verdict = f"“{RULE_NAMES[fairest].lower()}” is fairest, leaving {_in_points(gaps[fairest])}"
        verdict += " where the final bomb leaves"
    rows: list[Row] = [
        {
            "Tie rule": RULE_NAMES[name],
            "Seat gap": gaps[name],
            "First seat wins": wins[0],
            "Changes hands": endings.changes_hands[name],
            "Outsider wins": endings.outsider if name == "final_bomb" else 0,
            "Draws per tie": endings.draws if name == "next_bomb" else 0,
        }
        for name, wins in endings.wins.items()
    ]
    bars: list[Row] = [
        {"Seat": seat_name(seat), "Tie rule": RULE_NAMES[name], "Wins": chance}
        for name, wins in endings.wins.items()
        for seat, chance in enumerate(wins)
    ]
    metrics = {f"Seat gap, {RULE_NAMES[name].lower()}": gap for name, gap in gaps.items()}
    answer = answer_from(
        endings,
        f"With {rules.players} players {verdict} {_in_points(written)} between the best seat's wins and the worst's.",
        metrics,
        rows,
        Chart(
            "bars", "Seat", "Wins", "Tie rule", "Chance to win", reference=("Fair share", 1 / rules.players), rows=bars
        ),
        *("Wins", "Seat gap", "First seat wins", "Changes hands", "Outsider wins", "Ties", "Play differs", *metrics),
    )
    return answer if "next_bomb" in gaps else answer.noting(NO_SPARE_BOMB)


@about_habits("Which tie-breaker is fairest?")
def tie_rules(rules: Rules, seats: Seats, endings: Endings, odds: Odds) -> Answer:
    return _side_by_side(rules, endings)


@question("Does the tie-breaker change the best play?", main=("players", "fuel", "ending_bomb"))
def duel_tie_rules(rules: Rules, games: Games = GAMES, seed: Seed = 1, learn: Learn = True) -> Answer:
    """A duel is solved afresh for each rule that its solver covers."""
    names = [name for name in tie_breaks(rules) if name in (DUEL["tie_break"] or ())]
    with suppress(NotCovered):
        each = {name: rules.with_changes(tie_break=name) for name in names}
        finishes = dict(zip(names, progress.each(perfect_finish, each.values(), "Solving each duel"), strict=True))
        written = under_best_play(each["final_bomb"], games, seed, learn)
        answer = _side_by_side(rules, replace(written, wins={name: finishes[name].wins(name) for name in names}))
        differs = {name: play_differs(each[name], "final_bomb") for name in names}
        rows = [
            {**row, "Ties": finishes[n].tie, "Play differs": differs[n]}
            for row, n in zip(answer.rows, names, strict=True)
        ]
        change = f"“{RULE_NAMES[names[1]]}” changes a move in {percent(differs[names[1]])} of games."
        return replace(answer, headline=f"{answer.headline} {change}", rows=rows)
    answer = _side_by_side(rules, under_best_play(rules, games, seed, learn))
    return answer.noting("Each rule settles the same games: play does not adapt to it.")


@question("Final bomb or fourth bomb?", main=("players", "tolerance", "sprint_at"), doubts=DOUBTS)
def tie_verdict(
    rules: Rules,
    sprint_at: Annotated[int, sprints_at("Casual players sprint")] = 3,
    tolerance: Annotated[
        int,
        Setting(
            "Outsider wins I can accept (%)",
            "Games won by someone not tied for first.",
            limits=(0, 100),
            slider=(0, 10),
        ),
    ] = 2,
    games: Games = GAMES,
    seed: Seed = 1,
    learn: Learn = True,
) -> Answer:
    if "next_bomb" not in tie_breaks(rules):
        raise InputError(f"{NO_SPARE_BOMB} Add a bomb or end the game sooner.")

    def at_table(players: int) -> tuple[Endings, Endings]:
        """The other tables get half the games, and no time to learn."""
        own, table = players == rules.players, rules.with_changes(players=players)
        count = games if own else max(games // 2, 1)
        return under_best_play(table, count, seed, learn and own), under_habits(
            table, (sprint_at,) * players, count, seed
        )[0]

    sizes = list(dict.fromkeys((rules.players, *TABLE_SIZES)))
    tables = dict(zip(sizes, progress.each(at_table, sizes, "Playing each table"), strict=True))
    strong, casual = tables[rules.players]
    other = f"the {ordinal(rules.ending_bomb + 1)} bomb"
    plays = {
        (size, play): endings
        for size, both in tables.items()
        for play, endings in zip(("strong", "casual"), both, strict=True)
    }
    rows: list[Row] = [
        {
            "Players": f"{size}, {play}",
            "Ties": endings.tie,
            "Outsider wins": endings.outsider,
            "Verdict": "draw on" if _draws_on(endings, tolerance) else "final bomb",
            **{f"Gap, {RULE_NAMES[name].lower()}": seat_gap(wins) for name, wins in endings.wins.items()},
        }
        for (size, play), endings in plays.items()
    ]
    bars: list[Row] = [
        {"Tie rule": RULE_NAMES[name], "Play": play, "Seat gap": seat_gap(wins)}
        for play, endings in {"Strong": strong, "Casual": casual}.items()
        for name, wins in endings.wins.items()
    ]
    metrics = {
        "Tie for first": strong.tie,
        "Outsider wins": strong.outsider,
        "Seat gap added by drawing on": _widening(strong, "next_bomb"),
        "Draws per tie": strong.draws,
    }
    elsewhere = [size for size in sizes[1:] if _draws_on(tables[size][0], tolerance) != _draws_on(strong, tolerance)]
    opposite = f"With {listing(elsewhere, 'or')} strong players, the verdict is the opposite." if elsewhere else ""
    return Answer(
        _verdict(rules, other, strong, casual, tolerance),
        metrics,
        rows,
        Chart(
            "bars", "Tie rule", "Seat gap", "Play", f"Best seat's wins less the worst's, of {rules.players}", rows=bars
        ),
        strong.method.beside(endings.method for endings in plays.values()),
        chances=(
            *(name for name in (*rows[0], *metrics) if name != "Draws per tie"),
            "Seat gap",
            "Gap, longest sprint",
        ),
        assumptions=(
            f"The written rule stays unless drawing on narrows the seat gap by {_in_points(TOO_SMALL_TO_FEEL)} or "
            f"more, or outsiders win over {tolerance}% of games",
            "Each tie rule settles the same games: play does not adapt to it",
        ),
        strategies=(f"Strong: {strong.strategies[0].lower()}", f"Casual: {casual.strategies[0].lower()}"),
        decision="" if _is_close(strong, tolerance) else str(rows[0]["Verdict"]),
        notice=f"{opposite} {strong.notice}".strip(),
    )


def _is_fairer(endings: Endings, name: str, by: float = TOO_SMALL_TO_FEEL) -> bool:
    """Whether a tie rule narrows the written rule's seat gap by this much, and beyond noise."""
    gain = _widening(endings, name)
    return bool(-gain >= by and (not isinstance(gain, Estimate) or gain.side() < 0))


def _draws_on(endings: Endings, tolerance: int) -> bool:
    return bool(_is_fairer(endings, "next_bomb") or endings.outsider > tolerance / 100)


def _is_close(endings: Endings, tolerance: int) -> bool:
    return isinstance(endings.outsider, Estimate) and not endings.outsider.side(tolerance / 100)


def _verdict(rules: Rules, other: str, strong: Endings, casual: Endings, tolerance: int) -> str:
    keep = "Keep the final bomb" if rules.tie_break == "final_bomb" else "The final bomb would do"
    decision = f"Draw for {other}" if _draws_on(strong, tolerance) else keep
    outsider, gaps = strong.outsider, {name: seat_gap(wins) for name, wins in strong.wins.items()}
    facts = f"{rules.players} strong players tie in {percent(strong.tie)} of games"
    if rules.players == 2:
        facts += ", and the bomb's drawer is always one of the two"
    else:
        close = _is_close(strong, tolerance)
        side = "within noise of" if close else "over" if outsider > tolerance / 100 else "under"
        facts += f", and the final bomb crowns someone not tied in {percent(outsider)}"
        facts += f", {side} the {tolerance}% that you accept"
    sentences = [
        f"{decision}: {facts}.",
        f"Drawing on takes {plural(round(float(strong.draws), 1), 'more draw')} a tie, and moves the seat gap from "
        f"{number(round(float(gaps['final_bomb']) * 100, 1))} to {_in_points(gaps['next_bomb'])}.",
    ]
    if _draws_on(casual, tolerance) != _draws_on(strong, tolerance):
        theirs = f"draw for {other}" if _draws_on(casual, tolerance) else "keep the final bomb"
        sentences.append(
            f"For casual players you would {theirs}: outsiders win {percent(casual.outsider)} of their games."
        )
    if (fairest := min(gaps, key=gaps.__getitem__)) != "next_bomb" and _is_fairer(strong, fairest):
        sentences.append(f"“{RULE_NAMES[fairest]}” would cut the gap to {_in_points(gaps[fairest])}.")
    return " ".join(sentences)
