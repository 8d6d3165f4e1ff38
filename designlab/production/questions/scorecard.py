"""The figures by which versions of Production are compared."""

from typing import Any

from designlab.model import Answer, Chart
from designlab.model.answer import Aim
from designlab.model.estimate import gap, highest
from designlab.play.box import EVERY_TABLE
from designlab.play.reports import AIMS
from designlab.play.simulation import Games, Seed
from designlab.play.tally import OfGame
from designlab.production.bots.tycoon import TRADER
from designlab.production.box import BOX
from designlab.production.questions.common import Tables, Who, expert_of, simulated_question
from designlab.production.questions.plans import BREAKS, SABOTEURS
from designlab.production.rules import Rules
from designlab.words import rough_percent

TABLE_SIZES = range(2, 6)
COMEBACK = "A comeback is a win by a player who was behind halfway through the moves that score"


@simulated_question("How does this version of Production score?", main=("players", "bot"))
def production_scorecard(rules: Rules, bot: Who = EVERY_TABLE, games: Games = 1_000, seed: Seed = 1) -> Answer:
    """The main figures of the other questions, each the worse of the tables'. `compare` makes a scorecard of it."""
    more: dict[Any, Any] = {size: BOX.match(rules.with_changes(players=size), TRADER) for size in TABLE_SIZES}
    more |= {plan: BOX.challenge(rules, plan, TRADER) for plan in (*SABOTEURS, expert_of(bot))}
    tables, fair = Tables(rules, bot, games, seed, more), 1 / rules.players
    gaps = {f"Seat gap, {n} friends": gap([tables.whole[n].wins(seat) for seat in range(n)]) for n in TABLE_SIZES}
    every_gap = {f"{size} friends": each for size, each in zip(TABLE_SIZES, gaps.values(), strict=True)}
    every_gap |= {f"{rules.players} {who}": gap([*map(t.wins, range(rules.players))]) for who, t in tables.items()}
    turns = tables.figures("Turns", {who: tally.mean(OfGame.TURNS) for who, tally in tables.items()})
    chances = {
        "Worth of sabotage": highest([tables.whole[plan].rate("win") for plan in SABOTEURS]).rescaled(plus=-fair),
        "Worst seat gap": highest([*every_gap.values()]),
        "Tie for first": highest([tally.rate(OfGame.TIE) for tally in tables.values()]),
        "Comebacks": tables.first.rate(OfGame.COMEBACK),
        "Worth of skill": tables.whole[expert_of(bot)].rate("win").rescaled(plus=-fair),
        **gaps,
    }
    metrics = {"Worth of sabotage": chances["Worth of sabotage"], "Average turns": highest([*turns.values()])}
    metrics |= chances | turns
    metrics["Winning margin ($)"] = tables.first.mean(OfGame.MARGIN)
    return tables.answer(
        f"Among friends, a saboteur wins {rough_percent(chances['Worth of sabotage'] + fair)} of games. The slower "
        f"table takes {max(turns.values()):.0f} turns, and up to {rough_percent(chances['Tie for first'])} are tied.",
        metrics,
        [{"Figure": name, "Value": value} for name, value in metrics.items()],
        Chart("bars", "Figure", "Share of games", rows=[{"Figure": n, "Share of games": chances[n]} for n in chances]),
        chances=(*chances, "Share of games"),
        assumptions=(
            COMEBACK,
            "Skill and sabotage are worth what one expert or saboteur wins among friends, less a fair share",
        ),
        scopes={"Worst seat gap": max(every_gap, key=every_gap.__getitem__), "Average turns": "the slower table"},
        aims={
            **AIMS,
            **{name: Aim("less", "") for name in gaps},
            **{name: Aim("less", "") for name in turns},
            "Worst seat gap": AIMS["Seat gap"]._replace(goal=rules.fair_gap / 100),
            "Worth of sabotage": Aim("less", "the least reward for sabotage", BREAKS),
            "Winning margin ($)": Aim("less", "the closest finish"),
        },
    )
