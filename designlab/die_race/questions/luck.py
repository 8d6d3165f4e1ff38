"""Questions about pressing your luck: alone for distance, and against a rival to win."""

from fractions import Fraction

from designlab.die_race.questions.adviser import MOVE_COLOURS, PERFECT, BombsDrawn, advise, best_moves, dig, move_kind
from designlab.die_race.questions.basic_game import DECK, DUEL, FOR_DISTANCE, SCORING, TO_WIN, alone, to_win
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import BasicGame
from designlab.die_race.solvers.duel import solve_duel
from designlab.die_race.solvers.matchup import AsIfAlone, Policy, against_perfect, perfect_finish
from designlab.die_race.solvers.position import check_bombs
from designlab.die_race.solvers.solo import solve_solo
from designlab.die_race.solvers.thumb import Thumb, search, solo_distances, thresholds
from designlab.errors import InputError
from designlab.model import Answer, Chart, progress, question
from designlab.model.answer import Row
from designlab.model.words import number, percent, plural, points

CHART_COLUMNS = 60
AGAINST_PERFECT = (
    "Each goes first in half of the games",
    "The perfect rival makes the moves that are best against perfect play, and does not exploit habits",
)
SOLO_PLAY = "Best play alone"


@question("Driving alone, when should I sprint?", uses=(*DECK, *SCORING), main=("bombs_drawn", "max_dice", "fuel"))
@alone
def solo_chart(rules: Rules, bombs_drawn: BombsDrawn = 0) -> Answer:
    check_bombs(BasicGame.of(rules), bombs_drawn)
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
    best, distances = solve_solo(rules).distance, solo_distances(rules)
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


@question(
    "What is going first worth?", uses=DUEL, main=("fuel", "actions_per_turn", "ending_bomb", "tie_break"), live=()
)
@to_win
def duel(rules: Rules) -> Answer:
    first, finish = solve_duel(rules).first_player_wins, perfect_finish(rules)
    rows: list[Row] = [
        {"Seat": name, "Wins": wins, "Wins outright": finish.outright[seat], "Final bomb": finish.final_bomb[seat]}
        for seat, (name, wins) in enumerate({"First": first, "Second": 1 - first}.items())
    ]
    metrics = {"First seat wins": first, "Tie for first": finish.tie}
    return Answer(
        f"with perfect play the first player wins {percent(first)} of games, {points(first - 0.5)} on a fair share.",
        metrics,
        rows,
        Chart("bars", "Seat", "Wins", y_title="Chance to win", reference=("Fair share", 0.5)),
        TO_WIN,
        chances=("Wins", "Wins outright", "Final bomb", *metrics),
        strategies=(PERFECT,),
    )


@question("How do simple habits fare against perfect play?", uses=DUEL, main=("fuel", "max_dice", "tie_break"), live=())
@to_win
def duel_habits(rules: Rules) -> Answer:
    game = solve_duel(rules).game
    policies: dict[str, Policy] = {f"Sprint at {held}": Thumb(game.max_dice, held) for held in thresholds(game)}
    habits = list(policies)
    policies[SOLO_PLAY] = AsIfAlone(solve_solo(rules))
    chances = progress.each(lambda policy: against_perfect(rules, policy), policies.values(), "Playing each habit")
    wins = dict(zip(policies, chances, strict=True))
    best = max(habits, key=wins.__getitem__)
    metrics = {"Best habit wins": wins[best], "Best play alone wins": wins[SOLO_PLAY]}
    return Answer(
        f"the best habit, {best.lower()}, beats perfect play {percent(wins[best])} of the time. Playing for average "
        f"distance, as if alone, wins {percent(wins[SOLO_PLAY])}.",
        metrics,
        [{"Way to play": name, "Wins": chance, "Against 50%": points(chance - 0.5)} for name, chance in wins.items()],
        Chart("bars", "Way to play", "Wins", y_title="Chance to win", reference=("Perfect play", 0.5)),
        TO_WIN,
        chances=("Wins", *metrics),
        strategies=AGAINST_PERFECT,
    )


@question("What rule of thumb can I give a playtester?", uses=DUEL, main=("fuel", "max_dice", "tie_break"), live=())
@to_win
def rule_of_thumb(rules: Rules) -> Answer:
    found = search(rules)
    wins = found.tried[found.best]
    rows: list[Row] = [
        {
            "Step": "Add digging"
            if thumb.dig_after is not None
            else "Add early sprints"
            if thumb.early_at
            else "Start",
            "Rule": str(thumb),
            "Wins": found.tried[thumb],
            "Against 50%": points(found.tried[thumb] - 0.5),
        }
        for thumb in found.steps
    ]
    metrics = {"Wins": wins, "Cost": max(0.5 - wins, 0)}
    return Answer(
        f"“{found.best}” That beats perfect play {percent(wins)} of the time, where 50% is the most possible.",
        metrics,
        rows,
        Chart("bars", "Step", "Wins", y_title="Chance to win", reference=("Perfect play", 0.5)),
        TO_WIN,
        chances=tuple(metrics),
        strategies=AGAINST_PERFECT,
        notice=f"The chances are exact, but the search tried {plural(len(found.tried), 'rule')}, not every one.",
    )


QUESTIONS = (solo_chart, solo_habits, duel, best_moves, dig, duel_habits, advise, rule_of_thumb)
