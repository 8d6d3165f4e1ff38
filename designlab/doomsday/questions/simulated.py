"""Simulated questions about whole races and about each card. They give no advice on a deck that is mostly ours."""

from dataclasses import replace
from typing import Annotated

from designlab.doomsday.box import BOX
from designlab.doomsday.cards import glossary
from designlab.doomsday.engine.measures import OfCard, OfRace
from designlab.doomsday.rules import Rules
from designlab.model import Answer, Chart, question
from designlab.model.answer import Row
from designlab.model.estimate import gap, highest, verdict
from designlab.play.reports import AIMS, fair_seats, seat_name, seats_decision, seats_reason, simulated
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame
from designlab.words import listing, rough_percent

TOO_STRONG = 0.1
PACE = {
    "Cards drawn a turn": OfRace.DRAWN,
    "Held out of the reshuffle": OfRace.HELD_OUT,
    "Tank points spent": OfRace.TP_SPENT,
    "Tank points left": OfRace.TP_LEFT,
}
Who = Annotated[str, BOX.bot_setting()]
PRESETS: dict[str, dict[str, object]] = {
    "Equal turns for all": {"ending": "finish_round"},
    "Dashboard only in rivals' turns": {"own_dashboard": False},
    "A three-minute bomb": {"minutes": 3},
}


@question(
    "How does a race go?", main=("players", "ending", "minutes", "bot"), presets=PRESETS, doubts=["own_dashboard"]
)
def doomsday_scorecard(rules: Rules, bot: Who = "planner", games: Games = 1_000, seed: Seed = 1) -> Answer:
    """The seats, ties, length, skill and pace of a race. `compare` makes a scorecard of it."""
    tally, fair = run(BOX.match(rules, bot), games, seed), 1 / rules.players
    skill = run(BOX.challenge(rules, BOX.bots["planner"], BOX.bots["flat-out"]), max(games // 4, 1), seed)
    wins = [tally.wins(seat) for seat in range(rules.players)]
    by_seat = {f"{seat_name(seat)} seat wins": won for seat, won in enumerate(wins)}
    metrics = {
        "Seat gap": gap(wins),
        "Tie for first": tally.rate(OfGame.TIE),
        "Average turns": tally.mean(OfGame.TURNS),
        "Worth of skill": skill.rate("win").rescaled(plus=-fair),
        "Comebacks": tally.rate(OfGame.COMEBACK),
        "First seat wins": wins[0],
        **{name: tally.mean(measure) for name, measure in PACE.items() if measure in tally},
    }
    seats: list[Row] = [{"Seat": seat_name(seat), "Wins": won} for seat, won in enumerate(wins)]
    answer = simulated(
        tally,
        bot,
        seats_reason(wins, f"{rules.players} players"),
        metrics,
        [{"Figure": name, "Value": value} for name, value in (by_seat | metrics).items()],
        Chart("bars", "Seat", "Wins", reference=("Fair share", fair), rows=seats),
        chances=("Seat gap", "Tie for first", "Worth of skill", "Comebacks", "Wins", *by_seat),
        assumptions=(fair_seats(rules), "Skill is what a planner wins among flat-out bots, beyond a fair share"),
        aims=AIMS,
    )
    return _advising(rules, answer, seats_decision(gap(wins), rules))


@question("What is each card worth?", main=("players", "own_dashboard", "proxy", "bot"), presets=PRESETS)
def doomsday_cards(rules: Rules, bot: Who = "planner", games: Games = 1_000, seed: Seed = 1) -> Answer:
    """How often each card's first drawer wins. The shuffle picks that player, so each race is a randomised trial."""
    tally, cards = run(BOX.match(rules, bot), games, seed), glossary(rules.deck).cards
    wins = {name: tally.rate(OfCard.WINS(name)) for name in cards if OfCard.WINS(name) in tally}
    average = sum(wins[name] * cards[name].count for name in wins) / sum(cards[name].count for name in wins)
    best, *_ = ranked = sorted(wins, key=wins.__getitem__, reverse=True)
    rows: list[Row] = [
        {
            "Card": name,
            "Origin": "partly written" if card.origin == "written" and card.guesses else card.origin,
            "Copies": card.count,
            "Drawer wins": wins.get(name),
            "Plays a race": tally.mean(OfCard.PLAYS(name)),
            "By proxy": tally.mean(OfCard.PROXIES(name)) if card.needs else None,
        }
        for name, card in ({name: cards[name] for name in ranked} | dict(cards)).items()
    ]
    answer = simulated(
        tally,
        bot,
        f"Whoever draws {best} wins {rough_percent(wins[best])} of simulated races, against {rough_percent(average)} "
        "for the average card.",
        {"Best card wins": wins[best], "Worst card wins": wins[ranked[-1]]},
        rows,
        Chart("bars", "Card", "Drawer wins", reference=("The average card", average), rows=rows[: len(ranked)]),
        chances=("Drawer wins", "Best card wins", "Worst card wins"),
        assumptions=(
            "A card is judged by who draws it in the first pass through the deck, played or not",
            f"It is too strong if its drawer wins {TOO_STRONG * 100:.0f} points more than the average card's",
        ),
    )
    line = average + TOO_STRONG
    decisions = {
        "over": f"Tone down {listing(name for name in ranked if wins[name].side(line) > 0)}",
        "borderline": "The best card is borderline",
        "under": "Keep every card: none is too strong",
    }
    return _advising(rules, answer, decisions.get(verdict(highest(list(wins.values())), line), ""))


def _advising(rules: Rules, answer: Answer, decision: str) -> Answer:
    """The answer with this decision or, while most of the deck is stand-ins, with a warning in its place."""
    if too_dear := [card.name for card in rules.deck if card.count and card.cost > rules.tank_size]:
        answer = answer.noting(f"A full tank cannot pay for {listing(too_dear)}.")
    stand_ins = sum(card.count for card in rules.deck if card.origin == "assumed")
    warning = f"{stand_ins} of the {rules.cards} cards are our stand-ins"
    if 2 * stand_ins > rules.cards:
        return replace(answer, headline=f"No advice, since {warning}. {answer.headline}")
    return answer.deciding(decision).noting(f"{warning}." if stand_ins else "")
