"""Questions about the supply cards."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from typing import Annotated, Any

from designlab.die_race.cards import Card
from designlab.die_race.questions.common import BEST, BotName, Learn, player
from designlab.die_race.questions.worth import FUEL, ExtraCard, best_way, in_fuel_cards, ways_to_play
from designlab.die_race.rules import Rules
from designlab.errors import InputError
from designlab.model import Answer, Chart, Estimate, Setting, question
from designlab.model.answer import STALL_FIRST, Row
from designlab.model.estimate import highest
from designlab.play import Bot
from designlab.play.learner import Learned
from designlab.play.reports import card_ranking, every_seat, in_points, stall_notice
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import Change, Tally
from designlab.play.trials import Block, Columns, Derived, SideBySide, Trial
from designlab.words import listing, number, percent

WORTH = (
    "A card's worth is the chance to win that it adds for whoever draws it: one extra copy comes up at a random "
    "draw, and the same game is played on again with a blank card in its place"
)
IN_FUEL = "Its worth in fuel cards is that, divided by the worth of a plain fuel card"
JUDGED = (
    "The strong bot plays up to the draw. The self-taught one plays on until the card is used or lost, and then "
    "judges the chances; the intervals do not cover its errors of judgement"
)
WEAK = 0.5
TOO_STRONG, TOO_EARLY = "too strong", "too early to say"
WORTH_REWORDING = 0.02
ADDED = "Win chance added"

ALTERNATES: dict[str, tuple[Card, dict[str, dict[str, str]]]] = {
    "Dynamite": (
        Card(name="Dynamite", effect="dynamite"),
        {
            f"{amount}, {who}": {"dynamite_takes": takes, "dynamite_picks": picks}
            for picks, who in {"random": "random", "victim": "victim picks"}.items()
            for takes, amount in {"half": "half", "two": "2", "three": "3"}.items()
        },
    ),
    "Fire Suppression": (
        Card(name="Fire Suppression", effect="suppression"),
        {
            f"keeps {amount}": {"suppression_keeps": keeps}
            for keeps, amount in {"two": 2, "three": 3, "half": "half"}.items()
        },
    ),
}
"""Each card's wordings, with the designer's first choice first."""


def _supplies(rules: Rules) -> dict[Any, Card]:
    """The deck's supply cards, each under a label that cannot clash with "fuel"."""
    cards = {f"card {card.name}": card for card in rules.supplies if card.count}
    if not cards:
        raise InputError("This deck has no supply cards to weigh. Add one, or start from the full deck.")
    return cards


def _run(trial: Trial, games: int, seed: int, needed: Hashable, *trials: Hashable) -> Tally:
    """The trial's tally, if each of the `trials` in it has the `needed` measure, which takes a card to be drawn."""
    tally = run(trial, games, seed)
    if not all(needed in own for own in [tally[name] for name in trials] or [tally]):
        raise InputError(f"{STALL_FIRST}: under these rules hardly a card is drawn before the turn limit.")
    return tally


def _strategies(bot: Bot) -> tuple[str, ...]:
    return (*every_seat(bot), JUDGED) if isinstance(bot, Learned) else every_seat(bot)


def _over_the_lines(ways: Sequence[Any], too_strong: float, block: Block) -> Columns:
    """For each way to play a card, its gain less that of so many plain fuel cards as each line is drawn at."""
    if ("gain", "fuel") not in block.columns:
        return {}
    fuel = block.columns["gain", "fuel"]
    return {
        ("over", line, way): block.columns["gain", way] - line * fuel for way in ways for line in (too_strong, WEAK)
    }


def _verdict(tally: Tally, ways: Sequence[Any], too_strong: float) -> str:
    """On a card, from the best of the ways to play it."""
    strong, weak = (highest([tally.mean(("over", line, way)) for way in ways]).side() for line in (too_strong, WEAK))
    return TOO_STRONG if strong > 0 else TOO_EARLY if not strong else "weak" if weak < 0 else "not too strong"


@question("Which supply card is too strong?", main=("bot", "too_strong", "players"))
def card_worth(
    rules: Rules,
    bot: BotName = BEST,
    too_strong: Annotated[
        float, Setting("Too strong above", "In plain fuel cards.", limits=(1, 20), slider=(1, 5), step=0.5)
    ] = 2.0,
    games: Games = 250,
    seed: Seed = 1,
    learn: Learn = False,
) -> Answer:
    cards, everyone = _supplies(rules), player(bot, rules, learn)
    ways = ways_to_play(cards)
    trial = Derived(
        ExtraCard(rules, everyone, {"fuel": FUEL, **ways}), partial(_over_the_lines, list(ways), too_strong)
    )
    tally = _run(trial, games, seed, ("gain", "fuel"))
    fuel = tally.mean(("gain", "fuel"))
    rows: dict[str, Row] = {
        card.name: {
            ADDED: tally.mean(("gain", best_way(tally, label))),
            "In fuel cards": in_fuel_cards(tally, best_way(tally, label)),
            "Used": tally.rate(("used", (label, 0))),
            "Verdict": _verdict(tally, [way for way in ways if way[0] == label], too_strong),
        }
        for label, card in cards.items()
    }
    strong, open_ = ([name for name in rows if rows[name]["Verdict"] == said] for said in (TOO_STRONG, TOO_EARLY))
    unused = [name for name in rows if not rows[name]["Used"]]
    return card_ranking(
        tally,
        everyone,
        "Drawing {card} adds {worth} to a player's chance to win",
        rows,
        Chart("bars", "Card", ADDED, reference=("Plain fuel", float(fuel))),
        ("Strongest card adds", "Weakest card adds"),
        metrics={"Plain fuel adds": fuel},
        chances=("Used", "Plain fuel adds"),
        assumptions=(WORTH, IN_FUEL, f"A card worth under {number(WEAK)} fuel cards is called weak"),
        strategies=_strategies(everyone),
        notice=f"Never used: {listing(unused)}." if unused else "",
    ).deciding(f"Weaken {listing(strong)}" if strong else "" if open_ else "Keep every card: none is too strong")


def _which_wording(card: str, change: Mapping[str, Estimate]) -> str:
    """The decision, from what each wording adds to the first, which is the designer's own choice and the simplest."""
    moved = highest([each.rescaled(times=sign) for each in change.values() for sign in (1, -1)]).side(WORTH_REWORDING)
    return {1: f"Reword {card} only if you want to change its strength", 0: "", -1: f"Keep {card} as it is worded"}[
        moved
    ]


@question(
    "How do the alternate wordings compare?",
    uses=Rules.all_but("dynamite_takes", "dynamite_picks", "suppression_keeps"),
    main=("card", "bot", "players"),
)
def card_alternates(
    rules: Rules,
    card: Annotated[str, Setting("Card", choices={name: name for name in ALTERNATES})] = "Dynamite",
    bot: BotName = BEST,
    games: Games = 500,
    seed: Seed = 1,
    learn: Learn = False,
) -> Answer:
    extra, wordings = ALTERNATES[card]
    first_choices = {
        rule: value for _, each in ALTERNATES.values() for rule, value in next(iter(each.values())).items()
    }
    everyone = player(bot, rules, learn)
    trials = {
        name: ExtraCard(rules.with_changes(**first_choices | changes), everyone, {"card": extra})
        for name, changes in wordings.items()
    }
    tally = _run(SideBySide(trials, paired=[("gain", "card")]), games, seed, Change(("gain", "card")), *wordings)
    gain = {name: tally[name].mean(("gain", "card")) for name in wordings}
    change = {name: tally[name].change(("gain", "card")) for name in wordings}
    best, worst = max(gain, key=gain.__getitem__), min(gain, key=gain.__getitem__)
    first = next(iter(wordings))
    rows: list[Row] = [
        {
            "Wording": name.capitalize(),
            ADDED: gain[name],
            "Against the first": None if name == first else change[name],
            "Used": tally[name].rate(("used", "card")),
        }
        for name in wordings
    ]
    return Answer(
        f"Worded as “{first}”, {card} adds {percent(gain[first])} to a player's chance to win; the wordings run from "
        f"{percent(gain[worst])} (“{worst}”) to {percent(gain[best])} (“{best}”).",
        {"Strongest wording adds": gain[best], "Weakest wording adds": gain[worst]},
        rows,
        Chart("bars", "Wording", ADDED),
        tally.method,
        chances=(ADDED, "Against the first", "Used", "Strongest wording adds", "Weakest wording adds"),
        assumptions=(
            WORTH,
            "The other card with alternates keeps its first wording",
            f"A wording matters if it moves the card's worth by {in_points(WORTH_REWORDING)}",
            "The same player meets every wording",
        ),
        strategies=_strategies(everyone),
        notice=stall_notice(tally),
    ).deciding(_which_wording(card, {name: change[name] for name in wordings if name != first}))
