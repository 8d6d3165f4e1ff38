"""Simulated questions about the cards and the tank."""

from designlab.doomsday.bots.planning import Planner
from designlab.doomsday.box import BOX
from designlab.doomsday.cards import Card, glossary
from designlab.doomsday.engine.measures import OfCard, Total
from designlab.doomsday.questions.common import (
    DOUBTS,
    OTHER_READINGS,
    BotName,
    ComboCard,
    MoreRequisites,
    combo_card,
    with_deck_notice,
)
from designlab.doomsday.rules import Rules
from designlab.model import Answer, Chart, question
from designlab.model.answer import Row
from designlab.play.match import Challenge, SideBySide, Trial
from designlab.play.reports import card_ranking, every_seat, mirror_match, noise, simulated
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame
from designlab.words import listing, number, percent

SELDOM, TOO_STRONG = 0.1, 0.1
WAITING = {"patient": "In the hand", "planner": "On the dashboard"}
TP_LEDGER = {
    Total.TP_FROM_DASHBOARDS: "Gained from dashboards",
    Total.TP_FROM_CARDS: "Gained from cards",
    Total.TP_SPENT: "Spent",
    Total.TP_LEFT: "Left at the blast",
    Total.TP_MISSED: "Missed, with a full tank",
}


@with_deck_notice
@question("How often is Shift to 4 played?", main=("more_copies", "players", "proxy", "off_turn_hand"), doubts=DOUBTS)
def doomsday_shift(
    rules: Rules, more_copies: MoreRequisites = 0, card: ComboCard = "", games: Games = 800, seed: Seed = 1
) -> Answer:
    payoff, requisite = combo_card(rules, card)
    deck = [row.with_changes(count=row.count + more_copies) if row == requisite else row for row in rules.deck]
    rules = rules.with_changes(deck=deck)
    tally = run(SideBySide({bot: mirror_match(BOX, rules, BOX.bots[bot]) for bot in WAITING}), games, seed)
    played = {bot: tally[bot].at_least(OfCard.PLAYS(payoff.name), 1) for bot in WAITING}
    by_proxy = {bot: tally[bot].at_least(OfCard.PROXIES(payoff.name), 1) for bot in WAITING}
    metrics = {
        "Played, if kept in hand": played["patient"],
        "By proxy, if kept in hand": by_proxy["patient"],
        "Played, if left on the dashboard": played["planner"],
        "By proxy, if left on the dashboard": by_proxy["planner"],
    }
    is_rare = max((by_proxy if rules.proxy else played).values()) < SELDOM
    advice = f"Add copies of {requisite.name}" if is_rare else "It works as it is"
    reason = "it is rarely played" if max(played.values()) < SELDOM else "a proxy is rare"
    verdict = f"{advice}, because {reason}" if is_rare else advice
    return simulated(
        tally,
        "row's",
        f"{verdict}: kept in hand until its partner comes, {payoff.name} is played in {percent(played['patient'])} "
        f"of simulated races, and by proxy in {percent(by_proxy['patient'])}; left on the dashboard, in "
        f"{percent(played['planner'])}, and by proxy in {percent(by_proxy['planner'])}.",
        metrics,
        [
            {
                "It waits": place,
                "Played": played[bot],
                "By proxy": by_proxy[bot],
                "Plays a race": tally[bot].mean(OfCard.PLAYS(payoff.name)),
            }
            for bot, place in WAITING.items()
        ],
        Chart("bars", "It waits", ("Played", "By proxy"), y_title="Share of races"),
        chances=(*metrics, "Played", "By proxy"),
        assumptions=("A play is by proxy when only a rival's card meets the requisite; a negated play counts",),
        strategies=tuple(f"{place}: the {bot} bot in every seat" for bot, place in WAITING.items()),
        decision=advice,
    )


@with_deck_notice
@question("What is each card worth?", main=("players", "own_dashboard", "bot"), presets=OTHER_READINGS)
def doomsday_cards(rules: Rules, bot: BotName = "planner", games: Games = 2_000, seed: Seed = 1) -> Answer:
    """The shuffle decides who first draws a card, so every race is a randomised trial of every card."""
    tally = run(mirror_match(BOX, rules, BOX.bots[bot]), games, seed)
    cards = glossary(rules.deck).cards
    wins = {name: tally.rate(OfCard.WINS(name)) for name in cards if OfCard.WINS(name) in tally}
    average = sum(wins[name] * cards[name].count for name in wins) / sum(cards[name].count for name in wins)
    strong = [name for name in wins if wins[name].side(average + TOO_STRONG) > 0]
    rows: dict[str, Row] = {
        name: {
            "Origin": "partly written" if card.origin == "written" and card.guesses else card.origin,
            "Copies": card.count,
            "Drawer wins": wins.get(name),
            "Plays a race": tally.mean(OfCard.PLAYS(name)),
        }
        for name, card in cards.items()
    }
    return card_ranking(
        tally,
        BOX.bots[bot],
        f"Tone down {listing(strong)}." if strong else "Keep every card: none is too strong beyond noise.",
        rows,
        Chart("bars", "Card", "Drawer wins", reference=("The average card", average)),
        ("Best card wins", "Worst card wins"),
        assumptions=(
            "A card is judged by who draws it in the first pass through the deck, played or not",
            f"It is too strong if its drawer wins {TOO_STRONG * 100:.0f} points more than the average card's",
        ),
    )


@with_deck_notice
@question("What is TP good for?", main=("tank_size", "tp_speed", "dashboard_to_tank", "players"))
def doomsday_tp(rules: Rules, games: Games = 400, seed: Seed = 1) -> Answer:
    planner = Planner()
    trials: dict[str, Trial] = {
        "no tanks": mirror_match(BOX, rules.with_changes(tank_size=0), planner),
        "race": mirror_match(BOX, rules, planner),
        "hoarder": Challenge(BOX.start, rules, Planner(hoards=True), planner),
    }
    tally = run(SideBySide(trials, paired=[OfGame.TURNS]), games, seed)
    hoarder, fair = tally["hoarder"].rate("win"), 1 / rules.players
    spent, speed, gained = map(tally["race"].mean, (Total.TP_SPENT, Total.SPEED_FROM_TP, Total.SPEED_GAINED))
    spenders = [card for card in glossary(rules.deck).cards.values() if card.spends_tp]
    left, bought = (number(tally["race"].mean(name)) for name in (Total.TP_LEFT, Total.SPEED_FROM_SPENDING))
    if spenders:
        verdict = "It wins races" if hoarder.side(fair) < 0 else "Keeping it pays" if rules.tp_speed else "Not much"
        headline = (
            f"{verdict}: one who never spends it wins "
            f"{percent(hoarder)} against a fair {percent(fair)}{noise(hoarder, fair)}. In a simulated race the players "
            f"spend {number(spent)} TP, for {bought} of their {number(gained)} speed."
        )
        if rules.tp_speed:
            headline += f" The {left} TP left at the blast are worth {rules.tp_speed} speed each."
    else:
        headline = f"No card spends TP: a simulated race ends with {left} in the tanks, worth {number(speed)} speed."
    return simulated(
        tally,
        planner,
        headline,
        {
            "Never spending wins": hoarder,
            "Speed from TP": speed,
            "Speed gained in all": gained,
            "Turns that tanks add": tally["race"].change(OfGame.TURNS),
        },
        [{"TP": label, "In a race": tally["race"].mean(name)} for name, label in TP_LEDGER.items()],
        Chart("bars", "TP", "In a race", y_title="TP in a race, all players"),
        chances=("Never spending wins",),
        strategies=(*every_seat("planner"), "The hoarder, a planner that spends no TP, takes each seat in turn"),
        notice=_who_spends(spenders),
    )


def _who_spends(spenders: list[Card]) -> str:
    if not spenders or any(card.origin == "written" for card in spenders):
        return ""
    return f"No written card spends TP: only the assumed {listing(card.name for card in spenders)} can."
