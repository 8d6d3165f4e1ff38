"""Simulated questions about running short: which pieces run out, and what can halt a game."""

from designlab.model import Answer, Chart, question
from designlab.model.answer import STALLING
from designlab.model.estimate import highest
from designlab.play.reports import simulated
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame
from designlab.play.trials import SideBySide, Trial
from designlab.production.bots.tycoon import FREE_RIDER, HOARDER, HOLDER
from designlab.production.box import BOX
from designlab.production.engine.measures import Component, Year
from designlab.production.questions.common import EverySeat, guest_at, table_of
from designlab.production.rules import LARGEST_BOX, Rules
from designlab.words import listing, number, percent

COMPONENTS = {
    Component.GIZMOS: ("Gizmos of a colour", "gizmos_per_colour"),
    Component.MATERIALS: ("Cubes of a material", "cubes_per_material"),
    Component.SHARES: ("Shares of a colour", "shares_per_colour"),
    Component.TIMERS: ("Timers", "timers"),
}
RARELY = 0.05
"""The box has too few of a component if more than this share of games need more."""


@question(
    "Which components run out, and how many does the box need?",
    main=("bot", "players", "gizmos_per_colour", "cubes_per_material", "shares_per_colour"),
)
def production_components(rules: Rules, bot: EverySeat = "trader", games: Games = 250, seed: Seed = 1) -> Answer:
    trials = {"box": table_of(bot, rules), "plenty": table_of(bot, rules.with_changes(**LARGEST_BOX))}
    tally = run(SideBySide(trials, paired=[OfGame.TURNS]), games, seed)
    box, plenty = (tally[name] for name in trials)
    runs_out = {name: box.rate(name.ran_out) for name in COMPONENTS}
    enough = {name: plenty.quantile(name.used, 1 - RARELY) for name in COMPONENTS}
    in_box = {name: getattr(rules, rule) for name, (_, rule) in COMPONENTS.items()}
    verdicts = {name: plenty.at_least(name.used, in_box[name] + 1).side(RARELY) for name in COMPONENTS}
    if short := [name for name in COMPONENTS if verdicts[name] > 0]:
        decision = f"Put more {listing(short)} in the box"
    else:
        decision = "Keep the box as it is" if all(verdict < 0 for verdict in verdicts.values()) else ""
    worst = max(short or COMPONENTS, key=runs_out.__getitem__)
    label, _ = COMPONENTS[worst]
    capped = [name for name in COMPONENTS if plenty.rate(name.ran_out)]
    notice = f"Even the largest box ran out of {listing(capped)}, so more may be needed." if capped else ""
    return simulated(
        tally,
        bot,
        f"The box's {in_box[worst]} {label.lower()} run out in {percent(runs_out[worst])} of simulated "
        f"games; {number(enough[worst])} are enough for 19 games in 20.",
        {f"{name.capitalize()} needed": count for name, count in enough.items()}
        | {"Left on docks": box.mean(Year.LEFT_ON_DOCKS), "Turns added by plenty": plenty.change(OfGame.TURNS)},
        [
            {
                "Component": label,
                "In the box": in_box[name],
                "Runs out": runs_out[name],
                "Enough for 95%": enough[name],
                "Most ever used": plenty.distribution(name.used).outcomes[-1],
            }
            for name, (label, _) in COMPONENTS.items()
        ],
        Chart("bars", "Component", ("In the box", "Enough for 95%"), y_title="Pieces"),
        chances=("Runs out",),
        assumptions=(
            "A component runs out when the supply of any one colour or material is empty",
            "What is enough is measured in games with a far larger box",
            "Cubes that nobody takes from the docks count as in use",
        ),
        notice=notice,
    ).deciding(decision)


@question("Can the game stall?", main=("players", "quarter_ends", "gizmos_per_colour", "turn_limit"))
def production_stalls(rules: Rules, games: Games = 125, seed: Seed = 1) -> Answer:
    tables: dict[str, Trial] = {
        "Everyone builds": BOX.match(rules, HOLDER),
        "Only one builds": guest_at(rules, HOLDER, FREE_RIDER),
        "All play at random": table_of("random", rules),
        "Nobody builds": BOX.match(rules, FREE_RIDER),
        "All keep what they build": BOX.match(rules, HOARDER),
    }
    tally = run(SideBySide(tables), games, seed)
    stalls = {name: tally[name].rate(OfGame.STALLED) for name in tables}
    worst = max((name for name in stalls if name != "Everyone builds"), key=stalls.__getitem__)
    decisions = {1: "Add a rule that forces a quarter to end", 0: "", -1: "No rule against stalling is needed"}
    return Answer(
        f"When {worst.lower()}, {percent(stalls[worst])} of simulated games stall; when everyone builds, "
        f"{percent(stalls['Everyone builds'])} do."
        if any(stalls.values())
        else "No simulated game stalled, not even when nobody builds.",
        {f"Stalls: {name.lower()}": rate for name, rate in stalls.items()},
        [
            {
                "Table": name,
                "Stalls": rate,
                "Out of gizmos": tally[name].rate(Year.JAMMED),
                "Turns": tally[name].mean(OfGame.TURNS),
            }
            for name, rate in stalls.items()
        ],
        Chart("bars", "Table", "Stalls"),
        tally.method,
        chances=("Stalls", "Out of gizmos", *(f"Stalls: {name.lower()}" for name in stalls)),
        assumptions=(
            "A game stalls at the turn limit, or once too few gizmos are left ever to ship again",
            f"Stalling needs a rule if any of these tables stalls in over {STALLING:.0%} of games",
        ),
        strategies=("Builders are buy-and-hold bots; keepers build one gizmo at a time",),
    ).deciding(decisions[highest(list(stalls.values())).side(STALLING)])
