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
from designlab.model.estimate import highest
from designlab.play.reports import SKILL_SHOWS, card_ranking, every_seat, simulated
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame
from designlab.play.trials import SideBySide, Trial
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
@question("How often does a combo come off?", main=("more_copies", "players", "proxy", "off_turn_hand"), doubts=DOUBTS)
def doomsday_shift(
    rules: Rules, more_copies: MoreRequisites = 0, card: ComboCard = "", games: Games = 250, seed: Seed = 1
) -> Answer:
    payoff, requisite = combo_card(rules, card)
    deck = [row.with_changes(count=row.count + more_copies) if row == requisite else row for row in rules.deck]
    rules = rules.with_changes(deck=deck)
    tally = run(SideBySide({bot: BOX.match(rules, bot) for bot in WAITING}), games, seed)
    played = {bot: tally[bot].at_least(OfCard.PLAYS(payoff.name), 1) for bot in WAITING}
    by_proxy = {bot: tally[bot].at_least(OfCard.PROXIES(payoff.name), 1) for bot in WAITING}
    metrics = {
        "Played, if kept in hand": played["patient"],
        "By proxy, if kept in hand": by_proxy["patient"],
        "Played, if left on the dashboard": played["planner"],
        "By proxy, if left on the dashboard": by_proxy["planner"],
    }
    often = highest(list((by_proxy if rules.proxy else played).values())).side(SELDOM)
    return simulated(
        tally,
        "row's",
        f"Depending on the bots, “{payoff.name}” is played in up to {percent(max(played.values()))} of simulated "
        f"races, and on a rival's “{requisite.name}” in up to {percent(max(by_proxy.values()))}.",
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
        assumptions=(
            "A play is by proxy when only a rival's card meets the requisite; a negated play counts",
            f"A combo should come off in {SELDOM:.0%} of races, by proxy if the rules allow that",
        ),
        strategies=tuple(f"{place}: the {bot} bot in every seat" for bot, place in WAITING.items()),
    ).deciding({1: "Leave the combo as it is", 0: "", -1: f"Add copies of {requisite.name}"}[often])


@with_deck_notice
@question("What is each card worth?", main=("players", "own_dashboard", "bot"), presets=OTHER_READINGS)
def doomsday_cards(rules: Rules, bot: BotName = "planner", games: Games = 1_000, seed: Seed = 1) -> Answer:
    """How often each card's first drawer wins. The shuffle picks that player, so each race is a randomised trial."""
    tally = run(BOX.match(rules, bot), games, seed)
    cards = glossary(rules.deck).cards
    wins = {name: tally.rate(OfCard.WINS(name)) for name in cards if OfCard.WINS(name) in tally}
    average = sum(wins[name] * cards[name].count for name in wins) / sum(cards[name].count for name in wins)
    strong = [name for name in wins if wins[name].side(average + TOO_STRONG) > 0]
    decisions = {1: f"Tone down {listing(strong)}", 0: "", -1: "Keep every card: none is too strong"}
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
        "Whoever draws {card} wins {worth} of simulated races",
        rows,
        Chart("bars", "Card", "Drawer wins", reference=("The average card", average)),
        ("Best card wins", "Worst card wins"),
        assumptions=(
            "A card is judged by who draws it in the first pass through the deck, played or not",
            f"It is too strong if its drawer wins {TOO_STRONG * 100:.0f} points more than the average card's",
        ),
    ).deciding(decisions[highest(list(wins.values())).side(average + TOO_STRONG)])


@with_deck_notice
@question("What is TP good for?", main=("tank_size", "tp_speed", "dashboard_to_tank", "players"))
def doomsday_tp(rules: Rules, games: Games = 250, seed: Seed = 1) -> Answer:
    planner = Planner()
    trials: dict[str, Trial] = {
        "race": BOX.match(rules, planner),
        "no tanks": BOX.match(rules.with_changes(tank_size=0), planner),
        "hoarder": BOX.challenge(rules, Planner(hoards=True), planner),
    }
    tally = run(SideBySide(trials, paired=[OfGame.TURNS]), games, seed)
    hoarder, fair = tally["hoarder"].rate("win"), 1 / rules.players
    spent, speed, gained = map(tally["race"].mean, (Total.TP_SPENT, Total.SPEED_FROM_TP, Total.SPEED_GAINED))
    spenders = [card for card in glossary(rules.deck).cards.values() if card.spends_tp]
    if spenders:
        decisions = {1: "Make tank points (TP) more worth spending", 0: "", -1: "Keep tank points (TP) as they are"}
        decision = decisions[hoarder.side(fair - SKILL_SHOWS)]
        bought = number(tally["race"].mean(Total.SPEED_FROM_SPENDING))
        headline = (
            f"A racer who never spends TP wins {percent(hoarder)} of simulated races, where {percent(fair)} is fair. "
            f"The players spend {number(spent)} TP a race, for {bought} speed."
        )
    else:
        decision, left = "Add a card that spends TP", number(tally["race"].mean(Total.TP_LEFT))
        headline = f"None does, so a simulated race ends with {left} TP in the tanks, worth {number(speed)} speed."
    return simulated(
        tally,
        planner,
        headline,
        {
            "Never spending wins": hoarder,
            "Speed from TP": speed,
            "Speed gained in all": gained,
            "Turns that tanks add": tally["no tanks"].change(OfGame.TURNS).rescaled(times=-1),
        },
        [{"TP": label, "In a race": tally["race"].mean(name)} for name, label in TP_LEDGER.items()],
        Chart("bars", "TP", "In a race", y_title="TP in a race, all players"),
        chances=("Never spending wins",),
        strategies=(*every_seat("planner"), "The hoarder, a planner that spends no TP, takes each seat in turn"),
        notice=_who_spends(spenders),
    ).deciding(decision)


def _who_spends(spenders: list[Card]) -> str:
    if not spenders or any(card.origin == "written" for card in spenders):
        return ""
    return f"No written card spends TP: only the assumed {listing(card.name for card in spenders)} can."
