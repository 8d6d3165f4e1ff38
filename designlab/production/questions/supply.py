"""Simulated questions about running short: which pieces run out, and what can halt a game."""

from designlab.model import Answer, Chart
from designlab.model.answer import STALLING
from designlab.model.estimate import highest, verdict
from designlab.play.box import EVERY_TABLE
from designlab.play.game import ready
from designlab.play.simulation import Games, Seed
from designlab.play.tally import OfGame
from designlab.play.trials import Trial
from designlab.production.bots.tycoon import FREE_RIDER, HOARDER, HOLDER
from designlab.production.box import BOX
from designlab.production.engine.measures import Component, Year
from designlab.production.questions.common import Tables, Who, simulated_question
from designlab.production.rules import Rules
from designlab.words import listing, number, percent, rough_percent

LABELS = dict(
    zip(Component, ("Gizmos of a colour", "Cubes of a material", "Shares of a colour", "Timers"), strict=True)
)
LARGEST_BOX = {pieces.rule: max(Rules.fields()[pieces.rule].setting.limits or ()) for pieces in Component}
RARELY = 0.05
"""The box has too few of a component if more than this share of games need more."""


@simulated_question(
    "Which components run out, and how many does the box need?",
    main=("bot", "players", "gizmos_per_colour", "cubes_per_material", "shares_per_colour"),
)
def production_components(rules: Rules, bot: Who = EVERY_TABLE, games: Games = 500, seed: Seed = 1) -> Answer:
    roomy = {
        (who, "plenty"): BOX.match(rules.with_changes(**LARGEST_BOX), [ready(each, rules) for each in seats])
        for who, seats in BOX.seatings(bot, rules.players).items()
    }
    tables = Tables(rules, bot, games, seed, roomy)
    plenty = {who: tables.whole[who, "plenty"] for who in tables}
    in_box = {pieces: getattr(rules, pieces.rule) for pieces in Component}
    runs_out = {(c, who): tally.rate(c.ran_out) for c in Component for who, tally in tables.items()}
    enough = {(c, who): plenty[who].quantile(c.used, 1 - RARELY) for c, who in runs_out}
    verdicts = {
        c: verdict(highest([t.at_least(c.used, in_box[c] + 1) for t in plenty.values()]), RARELY) for c in in_box
    }
    endless = [pieces for pieces in Component if any(tally.rate(pieces.ran_out) > RARELY for tally in plenty.values())]
    short = [pieces for pieces in Component if verdicts[pieces] == "over" and pieces not in endless]
    decision = f"Put more {listing(short)} in the box" if short else "Keep the box as it is"
    worst, who = max(
        (pair for pair in runs_out if pair[0] in (short or in_box.keys() - endless or in_box)), key=runs_out.__getitem__
    )
    return tables.answer(
        f"Among {who}, the box's {in_box[worst]} {LABELS[worst].lower()} run out in "
        f"{rough_percent(runs_out[worst, who])} of games; {number(enough[worst, who])} are enough for 19 games in 20.",
        {f"{pieces.capitalize()} needed": highest([enough[pieces, who] for who in tables]) for pieces in Component}
        | {"Left on docks": tables.first.mean(Year.LEFT_ON_DOCKS)},
        [
            {
                "Component": LABELS[pieces],
                "Table": who.capitalize(),
                "In the box": in_box[pieces],
                "Runs out": runs_out[pieces, who],
                "Enough for 95%": enough[pieces, who],
            }
            for pieces, who in runs_out
        ],
        Chart("bars", "Component", "Runs out", series="Table"),
        chances=("Runs out",),
        assumptions=(
            "A component runs out when the supply of any one colour or material is empty",
            "What is enough is measured with a far larger box, and the same plans",
            "Cubes that nobody takes from the docks count as in use",
        ),
        notice=f"Some players use up any number of {listing(endless)}, so more would not help." if endless else "",
    ).deciding(decision if all(verdicts.values()) else "")


@simulated_question("Can the game stall?", main=("bot", "players", "quarter_ends", "gizmos_per_colour", "turn_limit"))
def production_stalls(rules: Rules, bot: Who = EVERY_TABLE, games: Games = 125, seed: Seed = 1) -> Answer:
    stubborn: dict[str, Trial] = {
        "only one builds": BOX.challenge(rules, HOLDER, FREE_RIDER),
        "all play at random": BOX.match(rules, "random"),
        "nobody builds": BOX.match(rules, FREE_RIDER),
        "all keep what they build": BOX.match(rules, HOARDER),
    }
    tables = Tables(rules, bot, games, seed, stubborn)
    stalls = {name: tables.whole[name].rate(OfGame.STALLED) for name in (*tables, *stubborn)}
    worst, usual = (max(names, key=stalls.__getitem__) for names in (stubborn, tables))
    decisions = {"over": "Add a rule that forces a quarter to end", "under": "No rule against stalling is needed"}
    decisions["borderline"] = "Stalling is borderline"
    metrics = {f"Stalls: {name}": rate for name, rate in stalls.items()}
    return tables.answer(
        f"When {worst}, {percent(stalls[worst])} of games stall; among {usual}, {percent(stalls[usual])} do.",
        metrics,
        [{"Table": name.capitalize(), "Stalls": rate} for name, rate in stalls.items()],
        Chart("bars", "Table", "Stalls"),
        chances=("Stalls", *metrics),
        assumptions=(
            "A game stalls at the turn limit, or once too few gizmos are left ever to ship again",
            f"Stalling needs a rule if any of these tables stalls in over {STALLING:.0%} of games",
        ),
    ).deciding(decisions.get(verdict(highest([*stalls.values()]), STALLING), ""))
