"""What each supply card is worth: the chance to win that it adds for the player who draws it, over drawing a blank."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Annotated, Any

import numpy as np

from designlab.die_race.bots.lineup import RaceMatch
from designlab.die_race.box import EXPERTS
from designlab.die_race.cards import Card
from designlab.die_race.engine.measures import EXTRA_HOLDER, EXTRA_USED
from designlab.die_race.questions.common import EveryTable, OtherCounts, Table, tables_for, who_plays
from designlab.die_race.rules import Rules
from designlab.errors import InputError, unknown
from designlab.model import Answer, Chart, Estimate, Setting, progress, question
from designlab.model.answer import STALL_FIRST, Row
from designlab.model.cache import remembered
from designlab.model.estimate import highest, verdict
from designlab.model.question import BUDGET
from designlab.play.box import EVERY_TABLE
from designlab.play.reports import stall_notice
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame, Tally, win_of
from designlab.play.trials import Block, Columns, Play, Query, Trial
from designlab.words import listing, number

WORTH = (
    "A card's worth is the chance to win that it adds for whoever draws it: one extra copy comes up at a random "
    "draw, and the same game is played again with a blank card in its place. It is averaged over the sizes of table"
)
IN_FUEL = "Its worth in fuel cards is that, divided by the worth of a plain fuel card"
DEAD_BELOW = 0.5
NEARLY = 0.03
"""A card is nearly too strong, or nearly dead, within this chance to win of the line: about half a fuel card."""
USUAL_GAMES = 2_000
TOO_STRONG, NEARLY_TOO_STRONG, DEAD, NEARLY_DEAD = "too strong", "nearly too strong", "dead", "nearly dead"
TOO_EARLY = "too early to say"
ADDED, STRONGEST = "Win chance added", "Strongest card adds"
BLANK, FUEL = Card(name="Blank"), Card(name="Fuel", fuel=1)
Ways = dict[tuple[str, int], Card]


class CardOnTrial(Play):
    """The races of one table with a card coming up at a random draw, beside the same races with a blank in its place.

    The "gain" is the drawer's win less their win with the blank. A race that ends before that draw has none, so it is
    played only once, with the blank.
    """

    def __init__(self, table: Table, card: Card) -> None:
        self.blank, self.match = table.match(BLANK), table.match(card.with_changes(name="On trial", count=1))
        self.is_compiled = self.match.is_compiled

    def play(self, seeds: range) -> Block:
        columns = remembered((self.blank, seeds), lambda: self._of_drawer(self.blank, seeds))
        gain, used, is_drawn = np.full(len(seeds), np.nan), np.full(len(seeds), np.nan), columns[EXTRA_HOLDER] >= 0
        with_card = self._of_drawer(self.match, np.array(seeds)[is_drawn])
        gain[is_drawn], used[is_drawn] = with_card["win"] - columns["win"][is_drawn], with_card[EXTRA_USED]
        return Block(seeds, {"gain": gain, "used": used, OfGame.STALLED: columns[OfGame.STALLED]})

    @staticmethod
    def _of_drawer(match: RaceMatch, seeds: Any) -> Columns:
        games = match.play(seeds).columns
        win = np.sum([(games[EXTRA_HOLDER] == n) * games[win_of(n)] for n in range(match.rules.players)], axis=0)
        return {"win": win, **{name: games[name] for name in (EXTRA_HOLDER, EXTRA_USED, OfGame.STALLED)}}


@dataclass(frozen=True)
class ExtraCards(Query):
    """Plain fuel and some cards on trial, each averaged over those of some tables at which it was drawn.

    Each card has whether it was "used", and its gain less that of so many fuel cards as 0, 1 and each of the `lines`.
    """

    tables: Sequence[Table]
    cards: Mapping[Any, Card]
    lines: Sequence[float]

    def sources(self) -> Sequence[Trial]:
        return [CardOnTrial(table, card) for card in (FUEL, *self.cards.values()) for table in self.tables]

    def measure(self, blocks: Sequence[Block]) -> Columns:
        def averaged(measure: str) -> Any:
            by_table = np.array(np.split(np.array([each.columns[measure] for each in blocks]), len(self.cards) + 1))
            return np.ma.masked_invalid(by_table).mean(axis=1).filled(np.nan)

        fuel, *gains = averaged("gain")
        columns: Columns = {OfGame.STALLED: blocks[0].columns[OfGame.STALLED], FUEL: fuel.round(9)}
        for label, gain, used in zip(self.cards, gains, averaged("used")[1:], strict=True):
            columns["used", label] = used
            columns |= {(line, label): (gain - line * fuel).round(9) for line in (0, 1, *self.lines)}
        return columns


def _ways_to_play(cards: Sequence[Card]) -> Ways:
    """Each card by (name, way). One with both fuel and an ability is also tried as each of those alone."""
    ways: Ways = {}
    for card in cards:
        is_both = card.fuel and card.does.when == "played"
        parts = [card.with_changes(fuel=0), Card(name=card.name, fuel=card.fuel)] if is_both else []
        ways |= {(card.name, way): each for way, each in enumerate([card, *parts])}
    return ways


def _over(tally: Tally, fuel_cards: float, way: Any) -> Estimate:
    """What a way to play a card gains beyond so many plain fuel cards."""
    return tally.mean((fuel_cards, way), (-max(1, fuel_cards), max(1, fuel_cards)))


def _in_fuel_cards(tally: Tally, way: Any) -> Estimate | None:
    """A card's gain divided by that of plain fuel; None while fuel's own gain is within noise.

    The interval is Fieller's: every r for which card - r * fuel is within noise of 0. The covariance of the two
    follows from the spread of their difference.
    """
    card, apart, fuel = _over(tally, 0, way), _over(tally, 1, way), tally.mean(FUEL, (-1, 1))
    if fuel.low <= 0:
        return None
    together = (card.margin**2 + fuel.margin**2 - apart.margin**2) / 2
    a, b, c = fuel**2 - fuel.margin**2, card * fuel - together, card**2 - card.margin**2
    half_width = sqrt(max(0, b * b - a * c))
    return Estimate(card / fuel, (b - half_width) / a, (b + half_width) / a)


def _row(tally: Tally, ways: Sequence[Any], too_strong: float) -> Row:
    """A card at its best way to play, so that a bot's misuse of it does not mark it down."""
    best = max(ways, key=lambda way: _over(tally, 0, way))
    beyond = (highest([_over(tally, line, way) for way in ways]) for line in (too_strong, DEAD_BELOW))
    strong, weak = (verdict(gain, 0, NEARLY) for gain in beyond)
    said = {"over": TOO_STRONG, "borderline": NEARLY_TOO_STRONG}.get(strong)
    said = said or {"over": "fine", "under": DEAD, "borderline": NEARLY_DEAD}.get(strong and weak, TOO_EARLY)
    used = tally.rate(("used", ways[0]))
    return {ADDED: _over(tally, 0, best), "In fuel cards": _in_fuel_cards(tally, best), "Used": used, "Verdict": said}


def _weighed(
    tables: Sequence[Table], ways: Ways, too_strong: float, games: int, most_games: int, seed: int
) -> tuple[Tally, dict[str, Row]]:
    """The tally of so many games at these tables, and each card's row. Cards in doubt get up to `most_games`."""
    tally = run(ExtraCards(tables, ways, (too_strong, DEAD_BELOW)), games, seed)
    if FUEL not in tally:
        raise InputError(f"{STALL_FIRST}: under these rules hardly a card is drawn before the turn limit.")
    rows = {name: _row(tally, [way for way in ways if way[0] == name], too_strong) for name, _ in ways}
    in_doubt = {way: card for way, card in ways.items() if rows[way[0]]["Verdict"] == TOO_EARLY}
    if in_doubt and games < most_games:
        rows |= _weighed(tables, in_doubt, too_strong, 2 * games, most_games, seed)[1]
    return tally, rows


@question("Which supply cards are too strong, and which are dead?", main=("bot", "too_strong"))
def card_worth(
    rules: Rules,
    bot: EveryTable = EVERY_TABLE,
    other_counts: OtherCounts = True,
    too_strong: Annotated[
        float, Setting("Too strong above", "In plain fuel cards.", limits=(1, 20), slider=(1, 5), step=0.5)
    ] = 2.0,
    card: Annotated[str, Setting("Only this card", "Its name. Leave it empty for them all.")] = "",
    games: Games = USUAL_GAMES,
    seed: Seed = 1,
) -> Answer:
    tables, ways = tables_for(rules, bot, (), other_counts), _ways_to_play(_cards(rules, card))
    names, groups = dict.fromkeys(name for name, _ in ways), dict[str, list[Table]]()
    for table in tables:
        who = "casual players" if table.who != EXPERTS and bot == EVERY_TABLE else table.who
        groups.setdefault(who, []).append(table)
    most = BUDGET * games if games >= USUAL_GAMES and not card else games
    weighed = progress.each(lambda group: _weighed(group, ways, too_strong, games, most, seed), groups.values(), "")
    tallies = {who: tally for who, (tally, _) in zip(groups, weighed, strict=True)}
    found = {(name, who): rows[name] for who, (_, rows) in zip(groups, weighed, strict=True) for name in names}
    (first, tally), *others = tallies.items()
    added: dict[str, Any] = {name: found[name, first][ADDED] for name in names}
    best, *_ = ranked = sorted(names, key=added.__getitem__, reverse=True)
    metrics = {
        STRONGEST: added[best],
        "Weakest card adds": added[ranked[-1]],
        "Plain fuel adds": tally.mean(FUEL, (-1, 1)),
    }
    metrics |= {f"To {who} it adds": found[best, who][ADDED] for who, _ in others}
    in_fuel: dict[str, Any] = {name: found[name, first]["In fuel cards"] for name in names}
    worth = {name: f"about {number(round(2 * times) / 2)}" for name, times in in_fuel.items() if times is not None}
    reason = f"To {first}, {best} is worth {worth[best]} fuel cards" if worth else f"{best} adds most for {first}"
    rows: list[Row] = [
        {"Card": name, "Who": who.capitalize(), **found[name, who]} for name in ranked for who in tallies
    ]
    return Answer(
        reason + (f" and {ranked[-1]} {worth[ranked[-1]]}." if worth and ranked[1:] else "."),
        metrics,
        rows,
        Chart("bars", "Card", ADDED, "Who", reference=("Plain fuel", float(metrics["Plain fuel adds"]))),
        tally.method,
        chances=(ADDED, "Used", *metrics),
        assumptions=(WORTH, IN_FUEL, f"A card is dead if it is worth under {DEAD_BELOW} fuel cards"),
        strategies=(*who_plays(tables), *["A card gets more games while its verdict is in doubt"] * (most > games)),
        notice=stall_notice(tally.method),
        scopes=dict.fromkeys(list(metrics)[:3], first),
    ).deciding(_decision({name: {who: str(found[name, who]["Verdict"]) for who in tallies} for name in ranked}))


def _cards(rules: Rules, only: str) -> list[Card]:
    """The deck's supply cards, or the one named, which may also be any of version 1.1."""
    known = {card.name: card for card in (*Rules().supplies, *rules.supplies)}
    if only and only not in known:
        raise unknown("supply card", only, known)
    if not (cards := [known[only]] if only else [card for card in rules.supplies if card.count]):
        raise InputError("This deck has no supply cards to weigh. Add one, or start from the full deck.")
    return cards


def _decision(verdicts: Mapping[str, Mapping[str, str]]) -> str:
    """From each card's verdict by who plays.

    A card is too strong if it is so for anyone. It is dead if it is so for someone, and nearly dead for the rest.
    """
    if any(TOO_STRONG not in own.values() and TOO_EARLY in own.values() for own in verdicts.values()):
        return ""
    strong: dict[str, list[str]] = {}
    for name, own in verdicts.items():
        if who := [who for who, said in own.items() if said == TOO_STRONG]:
            strong.setdefault("" if len(who) == len(own) else f" for {listing(who)}", []).append(name)
    dead = [name for name, own in verdicts.items() if set(own.values()) - {NEARLY_DEAD} == {DEAD}]
    groups = ", and ".join(listing(strong[whom]) + whom for whom in sorted(strong))
    weaken = f"Weaken {groups}" if strong else "No card is too strong"
    return f"{weaken}. Strengthen or drop {listing(dead)}" if dead else f"{weaken}, and none is dead"
