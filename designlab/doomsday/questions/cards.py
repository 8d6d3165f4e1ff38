"""Simulated questions about the cards and the tank."""

from designlab.doomsday.bots.planning import Planner
from designlab.doomsday.box import BOX
from designlab.doomsday.cards import Card, glossary
from designlab.doomsday.questions.common import (
    OTHER_READINGS,
    BotName,
    ComboCard,
    MoreRequisites,
    combo_card,
    with_deck_notice,
)
from designlab.doomsday.rules import Rules
from designlab.model import Answer, Chart, Estimate, question
from designlab.model.answer import Row
from designlab.model.words import listing, number, percent
from designlab.play.match import Challenge, SideBySide, Trial
from designlab.play.reports import every_seat, mirror_match, stall_notice
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import Tally

WAITING = {"patient": "In the hand", "planner": "On the dashboard"}
TP_LEDGER = {
    "TP from dashboards": "Gained from dashboards",
    "TP from cards": "Gained from cards",
    "TP spent": "Spent",
    "TP left": "Left at the blast",
    "TP missed": "Missed, with a full tank",
}


def _ever(tally: Tally, count: str) -> Estimate:
    never = tally.chance(count, 0)
    return Estimate(1 - never, 1 - never.high, 1 - never.low)


@question("How often is Shift to 4 played?", main=("more_copies", "players", "proxy", "off_turn_hand"))
def doomsday_shift(
    rules: Rules, more_copies: MoreRequisites = 0, card: ComboCard = "", games: Games = 800, seed: Seed = 1
) -> Answer:
    payoff, requisite = combo_card(rules, card)
    deck = [row.with_changes(count=row.count + more_copies) if row == requisite else row for row in rules.deck]
    rules = rules.with_changes(deck=deck)
    tally = run(SideBySide({bot: mirror_match(BOX, rules, BOX.bots[bot]) for bot in WAITING}), games, seed)
    played = {bot: _ever(tally[bot], f"plays of {payoff.name}") for bot in WAITING}
    by_proxy = {bot: _ever(tally[bot], f"proxies of {payoff.name}") for bot in WAITING}
    metrics = {
        "Played, if kept in hand": played["patient"],
        "By proxy, if kept in hand": by_proxy["patient"],
        "Played, if left on the dashboard": played["planner"],
        "By proxy, if left on the dashboard": by_proxy["planner"],
    }
    answer = Answer(
        f"Kept in hand for {requisite.name}, {payoff.name} is played in {percent(played['patient'])} of simulated "
        f"races, and by proxy in {percent(by_proxy['patient'])}. Left on the dashboard, it is played in "
        f"{percent(played['planner'])}, and by proxy in {percent(by_proxy['planner'])}.",
        metrics,
        [
            {
                "It waits": place,
                "Played": played[bot],
                "By proxy": by_proxy[bot],
                "Plays a race": tally[bot].mean(f"plays of {payoff.name}"),
            }
            for bot, place in WAITING.items()
        ],
        Chart("bars", "It waits", ("Played", "By proxy"), y_title="Share of races"),
        tally.method,
        chances=(*metrics, "Played", "By proxy"),
        assumptions=("A play is by proxy when only a rival's card meets the requisite; a negated play counts",),
        strategies=tuple(f"{place}: the {bot} bot in every seat" for bot, place in WAITING.items()),
        notice=stall_notice(tally),
    )
    return with_deck_notice(rules, answer)


@question("What is each card worth?", main=("players", "own_dashboard", "bot"), presets=OTHER_READINGS)
def doomsday_cards(rules: Rules, bot: BotName = "planner", games: Games = 2_000, seed: Seed = 1) -> Answer:
    """The shuffle decides who first draws a card, so every race is a randomised trial of every card."""
    tally = run(mirror_match(BOX, rules, BOX.bots[bot]), games, seed)
    cards = glossary(rules.deck).cards
    wins = {name: tally.rate(f"wins with {name}") for name in cards if f"wins with {name}" in tally}
    ranked = sorted(wins, key=wins.__getitem__, reverse=True)
    best, worst = ranked[0], ranked[-1]
    average = sum(wins[name] * cards[name].count for name in wins) / sum(cards[name].count for name in wins)
    noise = ", which is within noise" if wins[best].low <= wins[worst].high else ""
    rows: list[Row] = [
        {
            "Card": name,
            "Origin": _origin(cards[name]),
            "Copies": cards[name].count,
            "Drawer wins": wins.get(name),
            "Plays a race": tally.mean(f"plays of {name}"),
        }
        for name in dict.fromkeys([*ranked, *cards])
    ]
    answer = Answer(
        f"Whoever first draws a copy of {best} wins {percent(wins[best])} of simulated races; for {worst} it is "
        f"{percent(wins[worst])}{noise}.",
        {"Best card wins": wins[best], "Worst card wins": wins[worst]},
        rows,
        Chart("bars", "Card", "Drawer wins", reference=("Average card", average), rows=rows[: len(ranked)]),
        tally.method,
        chances=("Best card wins", "Worst card wins", "Drawer wins"),
        assumptions=("A card is judged by who draws it in the first pass through the deck, played or not",),
        strategies=every_seat(bot),
        notice=stall_notice(tally),
    )
    return with_deck_notice(rules, answer)


def _origin(card: Card) -> str:
    return "partly written" if card.origin == "written" and card.guesses else card.origin


@question("What is TP good for?", main=("tank_size", "tp_speed", "dashboard_to_tank", "players"))
def doomsday_tp(rules: Rules, games: Games = 400, seed: Seed = 1) -> Answer:
    planner = Planner()
    trials: dict[str, Trial] = {
        "no tanks": mirror_match(BOX, rules.with_changes(tank_size=0), planner),
        "race": mirror_match(BOX, rules, planner),
        "hoarder": Challenge(BOX.start, rules, Planner(hoards=True), planner),
    }
    tally = run(SideBySide(trials, paired=["turns"]), games, seed)
    hoarder, fair = tally["hoarder"].rate("win"), 1 / rules.players
    spent, speed = tally["race"].mean("TP spent"), tally["race"].mean("speed from TP")
    spenders = [card for card in glossary(rules.deck).cards.values() if card.spends_tp]
    noise = "" if hoarder.side(fair) else ", which is within noise"
    if spenders:
        headline = (
            f"In a simulated race the players spend {number(spent)} TP, and TP brings them {number(speed)} speed. "
            f"One who never spends it wins {percent(hoarder)} against a fair {percent(fair)}{noise}."
        )
    else:
        left = number(tally["race"].mean("TP left"))
        headline = f"No card spends TP: a simulated race ends with {left} in the tanks, worth {number(speed)} speed."
    answer = Answer(
        headline,
        {
            "Never spending wins": hoarder,
            "Speed from TP": speed,
            "Speed gained in all": tally["race"].mean("speed gained"),
            "Turns that tanks add": tally["race"].change("turns"),
        },
        [{"TP": label, "In a race": tally["race"].mean(name)} for name, label in TP_LEDGER.items()],
        Chart("bars", "TP", "In a race", y_title="TP in a race, all players"),
        tally.method,
        chances=("Never spending wins",),
        strategies=(*every_seat("planner"), "The hoarder, a planner that spends no TP, takes each seat in turn"),
        notice=" ".join(filter(None, [_who_spends(spenders), stall_notice(tally)])),
    )
    return with_deck_notice(rules, answer)


def _who_spends(spenders: list[Card]) -> str:
    if not spenders or any(card.origin == "written" for card in spenders):
        return ""
    return f"No written card spends TP: only the assumed {listing(card.name for card in spenders)} can."


QUESTIONS = (doomsday_shift, doomsday_cards, doomsday_tp)
