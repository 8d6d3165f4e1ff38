"""Questions about the supply cards."""

from collections.abc import Hashable, Mapping
from typing import Annotated, Any

from designlab.die_race.box import BOX
from designlab.die_race.cards import Card
from designlab.die_race.questions.common import BEST, BotName, Learn, player
from designlab.die_race.questions.worth import FUEL, ExtraCard, best_way, in_fuel_cards, ways_to_play
from designlab.die_race.rules import Rules
from designlab.errors import InputError
from designlab.model import Answer, Chart, Estimate, Setting, question
from designlab.model.answer import Row
from designlab.play import Bot
from designlab.play.learner import Learned
from designlab.play.match import SideBySide, Trial
from designlab.play.reports import card_ranking, every_seat, stall_notice
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import Change, Tally
from designlab.words import listing, number, percent, plural, points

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
    """By a label that no card's name can clash with."""
    cards = {f"card {card.name}": card for card in rules.supplies if card.count}
    if not cards:
        raise InputError("This deck has no supply cards to weigh. Add one, or start from the full deck.")
    return cards


def _run(trial: Trial, games: int, seed: int, needed: Hashable, *trials: Hashable) -> Tally:
    tally = run(trial, games, seed)
    if not all(needed in own for own in [tally[name] for name in trials] or [tally]):
        raise InputError("Under these rules hardly a card is drawn. Raise the turn limit or use a smaller deck.")
    return tally


def _strategies(bot: Bot) -> tuple[str, ...]:
    return (*every_seat(bot), JUDGED) if isinstance(bot, Learned) else every_seat(bot)


def _verdict(worth: Estimate | None, used: Estimate, limit: float) -> str:
    if not used:
        return "never used"
    if worth is None:
        return "too few games"
    if worth > limit:
        return "too strong" if worth.low > limit else "may be too strong"
    if worth < WEAK:
        return "weak" if worth.high < WEAK else "may be weak"
    return "fair"


def _too_strong(verdicts: Mapping[str, str], limit: float) -> str:
    sure, unsure = ([name for name in verdicts if verdicts[name] == v] for v in ("too strong", "may be too strong"))
    line = f"worth over {plural(limit, 'fuel card')}"
    if sure:
        return f"Weaken {listing(sure)}: {'it is' if len(sure) == 1 else 'they are'} too strong ({line}, beyond noise)."
    if unsure:
        return f"{listing(unsure)} may be too strong ({line}, but within noise)."
    if "too few games" in verdicts.values():
        return "It takes more games to tell which card is too strong."
    return f"No card looks too strong ({line})."


@question("Which supply card is too strong?", main=("bot", "too_strong", "players"))
def card_worth(
    rules: Rules,
    bot: BotName = BEST,
    too_strong: Annotated[
        float, Setting("Too strong above", "In plain fuel cards.", limits=(1, 20), slider=(1, 5), step=0.5)
    ] = 2.0,
    games: Games = 320,
    seed: Seed = 1,
    learn: Learn = True,
) -> Answer:
    cards, everyone = _supplies(rules), player(bot, rules, learn)
    tally = _run(ExtraCard(rules, everyone, {"fuel": FUEL, **ways_to_play(cards)}), games, seed, ("gain", "fuel"))
    used = {card.name: tally.rate(("used", (label, 0))) for label, card in cards.items()}
    cards = {best_way(tally, label): card for label, card in cards.items()}
    worth = {card.name: in_fuel_cards(tally, label) for label, card in cards.items()}
    verdicts, fuel = (
        {name: _verdict(worth[name], used[name], too_strong) for name in worth},
        tally.mean(("gain", "fuel")),
    )
    unused = [name for name in used if not used[name]]
    return card_ranking(
        tally,
        everyone,
        _too_strong(verdicts, too_strong) + (f" Never used: {listing(unused)}." if unused else ""),
        {
            name: {
                ADDED: tally.mean(("gain", label)),
                "In fuel cards": worth[name],
                "Used": used[name],
                "Verdict": said,
            }
            for label, (name, said) in zip(cards, verdicts.items(), strict=True)
        },
        Chart("bars", "Card", ADDED, reference=("Plain fuel", float(fuel))),
        ("Strongest card adds", "Weakest card adds"),
        metrics={"Plain fuel adds": fuel},
        chances=("Used", "Plain fuel adds"),
        assumptions=(WORTH, IN_FUEL, f"A card worth under {number(WEAK)} fuel cards is called weak"),
        strategies=_strategies(everyone),
    )


@question("Does a card's worth depend on who plays it?", main=("other_bot", "players"))
def card_worth_by_bot(
    rules: Rules,
    other_bot: Annotated[
        str, Setting("Third bot", "Beside self-taught and random.", choices={b: b for b in BOX.bots if "sprint" in b})
    ] = "sprint at 4",
    games: Games = 400,
    seed: Seed = 1,
    learn: Learn = True,
) -> Answer:
    cards, bots = _supplies(rules), (BEST, other_bot, "random")
    trial = SideBySide(
        {bot: ExtraCard(rules, player(bot, rules, learn), cards) for bot in bots},
        paired=[("gain", label) for label in cards],
    )
    tally = _run(trial, games, seed, Change(("gain", next(iter(cards)))), *bots)
    gains = {bot: {card.name: tally[bot].mean(("gain", label)) for label, card in cards.items()} for bot in bots}
    changes = {
        (card.name, bot): tally[bot].change(("gain", label)) for label, card in cards.items() for bot in bots[1:]
    }
    tops = {bot: max(gains[bot], key=gains[bot].__getitem__) for bot in bots}
    if len(set(tops.values())) == 1:
        ranking = f"{tops[BEST]} comes top with all three bots."
    else:
        ranking = f"The top card is {listing(f'{top} ({bot})' for bot, top in tops.items())}."
    name, bot = widest = max(changes, key=lambda key: abs(changes[key]))
    ranked = sorted(gains[BEST], key=lambda card: -gains[BEST][card])
    noise = "beyond" if changes[widest].side() else "within"
    columns = {bot.capitalize(): gains[bot] for bot in bots}
    return Answer(
        f"{ranking} {name} depends most on the bot: {points(gains[BEST][name])} with the self-taught one and "
        f"{points(gains[bot][name])} with {bot}, a gap {noise} noise.",
        {"Widest gap": changes[widest]},
        [{"Card": card, **{column: gain[card] for column, gain in columns.items()}} for card in ranked],
        Chart("bars", "Card", tuple(columns), y_title=ADDED),
        tally.method,
        chances=(*columns, "Widest gap"),
        assumptions=(WORTH, "The widest of many gaps is often a little wider than it really is"),
        strategies=("In each column, that bot takes every seat",),
        notice=stall_notice(tally),
    )


def _which_wording(card: str, gain: Mapping[str, Estimate], change: Mapping[str, Estimate]) -> str:
    """The first wording is the designer's own choice, and the simplest."""
    felt = [name for name in gain if change[name].side() and abs(change[name]) >= WORTH_REWORDING]
    first = next(iter(gain))
    ends = {"weaker": min(gain, key=gain.__getitem__), "stronger": max(gain, key=gain.__getitem__)}
    base = f"as “{first}”, {card} adds {percent(gain[first])} to its drawer's chance to win"
    options = {way: name for way, name in ends.items() if name in felt}
    if options:
        others = listing(f"{percent(gain[name])} as “{name}”" for name in options.values())
        verdict = f"Reword it only to make it {listing(options, 'or')}: {base}, against {others}."
    else:
        least = plural(WORTH_REWORDING * 100, "point")
        verdict = f"Stay with the first wording: {base}, and no other clearly moves that by {least}."
    if (victim := "half, victim picks") in gain and victim not in felt:
        verdict += f" Pick at random, which is quicker: with the victim picking it adds {percent(gain[victim])}."
    return verdict


@question(
    "How do the alternate wordings compare?",
    uses=Rules.all_but("dynamite_takes", "dynamite_picks", "suppression_keeps"),
    main=("card", "bot", "players"),
)
def card_alternates(
    rules: Rules,
    card: Annotated[str, Setting("Card", choices={name: name for name in ALTERNATES})] = "Dynamite",
    bot: BotName = BEST,
    games: Games = 600,
    seed: Seed = 1,
    learn: Learn = True,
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
        _which_wording(card, gain, change),
        {"Strongest wording adds": gain[best], "Weakest wording adds": gain[worst]},
        rows,
        Chart("bars", "Wording", ADDED),
        tally.method,
        chances=(ADDED, "Against the first", "Used", "Strongest wording adds", "Weakest wording adds"),
        assumptions=(
            WORTH,
            "The other card with alternates keeps its first wording",
            "The same player meets every wording",
        ),
        strategies=_strategies(everyone),
        notice=stall_notice(tally),
    )
