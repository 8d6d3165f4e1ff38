"""Which plans win, and whether one of them breaks the game."""

from typing import Annotated, Any

from designlab.model import Answer, Chart
from designlab.model.answer import STALLING, Aim, Row
from designlab.model.estimate import difference, highest, verdict
from designlab.model.question import other_readings
from designlab.play.box import EVERY_TABLE
from designlab.play.reports import in_points
from designlab.play.simulation import Games, Seed
from designlab.play.tally import OfGame
from designlab.production.bots.tycoon import FREE_RIDER, HOLDER, SABOTEUR, SAVER, TRADER, Tycoon
from designlab.production.box import BOX, EXPERTS, FRIENDS
from designlab.production.questions.common import WHO_PLAYS, Tables, expert_of, simulated_question
from designlab.production.rules import Rules
from designlab.words import listing, name_of, rough_percent

SPOILER = Tycoon("spoiler", invests="hold", sabotages="leader", hits_from=1)
SABOTEURS = (SABOTEUR, SPOILER)
BREAKS = 0.2
"""Sabotage pays if it wins this much more than a fair share at a friendly table."""
OPEN_RULES = [
    name for name, rule in Rules.fields().items() if rule.kind == "choice" and rule.setting.origin == "assumed"
]


@simulated_question("Which plans win, and does one break the game?", main=("players", "build_drop", "changing_area"))
def production_plans(
    rules: Rules,
    bot: Annotated[str, BOX.bot_setting("One more challenger", every_table=True)] = EVERY_TABLE,
    games: Games = 250,
    seed: Seed = 1,
) -> Answer:
    """One player's wins at a table of each plan, and whether sabotage pays under each reading of the open rules."""
    mix, fair = expert_of(bot).for_rules(rules), 1 / rules.players
    hosts: dict[str, Any] = {"Friendly": TRADER, "Buy-and-hold": HOLDER, "Saboteur": SABOTEUR, "Expert": mix}
    guests: dict[str, Any] = {f"Experts' plan {place}": plan for place, plan in enumerate(mix.plans, 1)}
    guests |= hosts | {"Spoiler": SPOILER, "Saver": SAVER, "Free rider": FREE_RIDER}
    for who, seats in BOX.seatings(bot, rules.players).items():
        own = [each for each in seats if who not in BOX.tables]
        guests |= {f"Yours: {name_of(each)}": each for each in own}
    met = [(g, h) for g in guests for h in hosts if h in ("Friendly", "Expert") or g in hosts]
    readings = other_readings(rules, [name for name in OPEN_RULES if name not in rules.idle()])
    trials = {(g, h): BOX.challenge(rules, guests[g], hosts[h]) for g, h in met}
    trials |= {
        (reading, plan.name): BOX.challenge(rules.with_changes(**change), plan, TRADER)
        for reading, change in readings.items()
        for plan in SABOTEURS
    }
    tables = Tables(rules, {EXPERTS: mix, FRIENDS: TRADER}, games, seed, trials)
    wins = {pair: tables.whole[pair].rate("win") for pair in trials}
    sabotage = highest([wins["Saboteur", "Friendly"], wins["Spoiler", "Friendly"]])
    hostile = sum(chance for plan, chance in zip(mix.plans, mix.chances, strict=True) if plan.is_hostile)
    hostile /= sum(mix.chances)  # which are rounded
    pays = verdict(sabotage, fair + BREAKS, felt=BREAKS / 2)
    decision = {
        "over": "Sabotage breaks the game" if hostile > 1 / 2 else "Sabotage beats friends, but not experts",
        "under": "No plan that we found breaks the game",
        "borderline": "Sabotage is borderline",
    }.get(pays, "")
    playable = [r for r in readings if max(tables.whole[r, plan.name].stalls for plan in SABOTEURS) < STALLING]
    elsewhere = {r: highest([wins[r, plan.name] for plan in SABOTEURS]).side(fair + BREAKS) for r in playable}
    reversed_by = [reading for reading, side in elsewhere.items() if side == -sabotage.side(fair + BREAKS) != 0]
    turns = {who: tally.mean(OfGame.TURNS) for who, tally in tables.items()}
    picks = dict(zip(guests, mix.chances, strict=False))
    rows: list[Row] = [
        {
            "Plan": name,
            "Experts pick it": picks.get(name),
            "Wins among friends": wins[name, "Friendly"],
            "Wins among experts": wins[name, "Expert"],
            "What it does": plan.in_words() if isinstance(plan, Tycoon) else "Picks an experts' plan." * (plan is mix),
        }
        for name, plan in guests.items()
    ]
    cells: list[Row] = [{"One player": g, "At a table of": h, "Wins": wins[g, h]} for g, h in met if g in hosts]
    chances = {"Saboteur wins": sabotage, "Experts who sabotage": hostile}
    chances["Best against experts"] = highest([wins[name, "Expert"] for name in guests])
    return tables.answer(
        f"Among friends, one saboteur wins {rough_percent(sabotage)} of games. Experts sabotage in "
        f"{rough_percent(hostile)} of theirs, and take {turns[EXPERTS]:.0f} turns to friends' {turns[FRIENDS]:.0f}. "
        + (
            f"That changes if {listing(reversed_by, 'or if')}."
            if reversed_by
            else "No other reading was seen to change that."
        ),
        chances | {"Experts' extra turns": difference(turns[EXPERTS], turns[FRIENDS])},
        rows,
        Chart("heat", "At a table of", "One player", "Wins", rows=cells),
        chances=(*chances, "Wins", "Experts pick it", "Wins among friends", "Wins among experts"),
        assumptions=(
            f"Sabotage pays if it wins {in_points(BREAKS)} more than a fair share at a friendly table, and breaks the "
            "game if most experts use it too",
            f"The other readings that were tried, one at a time: {'; '.join(playable) or 'none'}",
        ),
        aims={"Saboteur wins": Aim("less", "the least reward for sabotage", fair + BREAKS)},
        strategies=(*WHO_PLAYS, "The lone player takes each seat in turn, with the same luck"),
        notice=" ".join(f"Games stall if {reading}." for reading in readings if reading not in playable),
    ).deciding(decision)
