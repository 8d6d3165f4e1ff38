"""Questions about pressing your luck: alone for distance, and against a rival to win."""

from contextlib import suppress
from fractions import Fraction

from designlab.die_race.bots.thumb import Contest, Thumb, best_thumbs, contest, habits
from designlab.die_race.engine.bombs import check_bombs
from designlab.die_race.questions.adviser import MOVE_COLOURS, BombsDrawn, move_kind
from designlab.die_race.questions.common import DECK, SCORING, Learn, covering
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import ALONE, basic_rules
from designlab.die_race.solvers.matchup import AsIfAlone, against_perfect
from designlab.die_race.solvers.solo import solo_distance, solve_solo
from designlab.errors import InputError, NotCovered
from designlab.model import Answer, Chart, Method, progress, question
from designlab.model.answer import Row, difference
from designlab.play.simulation import Games, Seed
from designlab.words import Number, number, percent, plural, points

CHART_COLUMNS = 60
SOLO_PLAY = "Best play alone"
FOR_DISTANCE = Method.solved("average distance")
alone = covering(ALONE, "Basic game, alone for the best average distance: ")


@question("Driving alone, when should I sprint?", uses=(*DECK, *SCORING), main=("bombs_drawn", "max_dice", "fuel"))
@alone
def solo_chart(rules: Rules, bombs_drawn: BombsDrawn = 0) -> Answer:
    check_bombs(rules, bombs_drawn)
    if not rules.fuel:
        raise InputError("With no fuel cards there is never a sprint to decide on.")
    solo, bombs_left = solve_solo(rules), rules.bombs - bombs_drawn
    moves = {
        fuel_left + bombs_left: {
            pile: solo.best_move(fuel_left=fuel_left, bombs_drawn=bombs_drawn, pile=pile)
            for pile in range(1, min(rules.max_dice + 1, rules.fuel - fuel_left) + 1)
        }
        for fuel_left in range(0, rules.fuel + 1, rules.fuel // CHART_COLUMNS + 1)
    }
    least = {cards: next((pile for pile, move in by_pile.items() if move), None) for cards, by_pile in moves.items()}
    cards_by_pile: dict[int, list[int]] = {}
    for cards, pile in least.items():
        if pile:
            cards_by_pile.setdefault(pile, []).append(cards)
    rows: list[Row] = [
        {"Cards left": cards, "Bomb next": Fraction(bombs_left, cards), "Sprint from": least[cards] or "not yet"}
        for cards in reversed(moves)
    ]
    cells: list[Row] = [
        {"Cards left": cards, "Fuel held": pile, "Best move": move_kind(move, pile, rules.max_dice)}
        for cards, by_pile in moves.items()
        for pile, move in by_pile.items()
    ]
    advice = "there is never a sprint worth making"
    if cards_by_pile:
        patience = max(cards_by_pile)
        until = plural(min(cards_by_pile[patience]), "card")
        advice = f"hold out for {patience} fuel until the deck is down to {until}"
    return Answer(
        f"with {plural(bombs_left, 'bomb')} left, {advice}. Best play averages {number(solo.distance)} spaces a game.",
        {"Average distance": solo.distance},
        rows,
        Chart("heat", "Cards left", "Fuel held", series="Best move", colours=MOVE_COLOURS, rows=cells),
        FOR_DISTANCE,
        chances=("Bomb next",),
    )


@question('Driving alone, what does "sprint at N" lose?', uses=(*DECK, *SCORING), main=("max_dice", "fuel", "bombs"))
@alone
def solo_habits(rules: Rules) -> Answer:
    best, counts = solve_solo(rules).distance, range(1, max(min(rules.max_dice, rules.fuel), 1) + 1)
    distances = dict(zip(counts, progress.each(lambda n: solo_distance(rules, n), counts, "Driving"), strict=True))
    held = max(distances, key=distances.__getitem__)
    named = {f"Sprint at {n}": distance for n, distance in distances.items()} | {SOLO_PLAY: best}
    return Answer(
        f"the best habit is to sprint at {held}, which averages {number(distances[held])} spaces and loses "
        f"{number(best - distances[held])} against the best play's {number(best)}.",
        {"Best play": best, "Best habit": distances[held], "Sprint at": held},
        [
            {
                "Way to play": name,
                "Average": mean,
                "Loses": best - mean,
                "Share lost": 1 - mean / best if best else None,
            }
            for name, mean in named.items()
        ],
        Chart("bars", "Way to play", "Average", y_title="Average distance"),
        FOR_DISTANCE,
        chances=("Share lost",),
    )


def _against(
    rules: Rules, found: Contest, headline: str, metrics: dict[str, Number], rows: list[Row], notice: str = ""
) -> Answer:
    fair, label = 1 / rules.players, next(iter(rows[0]))
    return Answer(
        headline,
        metrics,
        [{**row, "Against a fair share": points(row["Wins"] - fair)} for row in rows],  # type: ignore[operator]
        Chart("bars", label, "Wins", y_title="Chance to win", reference=("Fair share", fair)),
        found.method,
        chances=("Wins", *metrics),
        strategies=(f"The habit takes each seat in turn against {found.rivals}, which does not adapt to it",),
        notice=notice,
    )


@question("How do simple habits fare against the best play?", main=("players", "fuel", "max_dice"))
def duel_habits(rules: Rules, games: Games = 800, seed: Seed = 1, learn: Learn = True) -> Answer:
    found = contest(rules, habits(rules), games, seed, learn)
    wins = {f"Sprint at {thumb.sprint_at}": chance for thumb, chance in found.wins.items()}
    best, basic, notice = found.wins[found.best], basic_rules(rules, ALONE), ""
    with suppress(NotCovered):
        if found.method.kind == "solved":
            wins[SOLO_PLAY] = against_perfect(rules, AsIfAlone(solve_solo(basic)))
        else:
            furthest = max(found.wins, key=lambda thumb: solo_distance(basic, thumb.sprint_at))
            wins[SOLO_PLAY] = found.wins[furthest]
            notice = f"“{SOLO_PLAY}” here is “Sprint at {furthest.sprint_at}”, which goes furthest in the basic game."
    headline = (
        f"The best habit is to sprint at {found.best.sprint_at}. It wins {percent(best)} against {found.rivals}, where "
        f"a fair share is {percent(1 / rules.players)}"
    )
    metrics = {"Best habit wins": best}
    if SOLO_PLAY in wins:
        headline += f"; playing for distance, as if alone, wins {percent(wins[SOLO_PLAY])}"
        metrics["Best play alone wins"] = wins[SOLO_PLAY]
    rows: list[Row] = [{"Way to play": name, "Wins": chance} for name, chance in wins.items()]
    return _against(rules, found, f"{headline}.", metrics, rows, notice)


@question("What rule of thumb can I give a playtester?", main=("players", "fuel", "max_dice"))
def rule_of_thumb(rules: Rules, games: Games = 2_000, seed: Seed = 1, learn: Learn = True) -> Answer:
    found = best_thumbs(rules, games, seed, learn)
    wins, fair = found.wins[found.best], 1 / rules.players

    def step(thumb: Thumb) -> str:
        return "Add digging" if thumb.dig_after is not None else "Add early sprints" if thumb.early_at else "Start"

    return _against(
        rules,
        found,
        f"“{found.best}” With {rules.players} players that wins {percent(wins)} against {found.rivals}, where a fair "
        f"share is {percent(fair)}.",
        {"Wins": wins, "Cost": difference(fair, wins) if wins < fair else 0},
        [{"Step": step(thumb), "Rule": str(thumb), "Wins": chance} for thumb, chance in found.wins.items()],
        f"The search tried {plural(found.tried, 'rule')}, not every one.",
    )
