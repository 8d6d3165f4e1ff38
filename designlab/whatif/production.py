"""The comparisons that Dwight Sullivan's notes on Production ask for."""

from designlab.model.answer import Aim
from designlab.production.questions import quarters
from designlab.whatif.ready_made import ReadyMade

_SPANS = {"Four quarters": 4, "Two halves": 2}
_FIXED = " of fixed rounds"
"""Such versions fit any length by our own choice of rounds, and experts who can sabotage then hardly ever ship."""
_TIMERS = {"3 to 5 timers": (3, 5), "3 timers": (3, 3), "1 timer": (1, 1), "5 timers": (5, 5)}
_FIGURES = tuple(
    f"{figure}, {who}" for figure in ("Minutes", "Shipments", "Lead changes", "Ties") for who in ("experts", "friends")
)

shares = ReadyMade(
    "production-shares",
    "One starting share or three?",
    quarters.production_length,
    {"1 share": {"starting_shares": 1}, "3 shares": {"starting_shares": 3}},
    "Winning margin",
    Aim("less", "the closest finish"),
    "The winning margin is",
    also=_FIGURES,
    main=("bot", "players", "starting_money"),
).question()

seed_cubes, halves, timers = (
    ReadyMade(
        f"production-{name}",
        title,
        quarters.production_length,
        versions,
        "Longest minutes",
        Aim("less", "the shortest game"),
        also=_FIGURES,
        main=("minutes", "seconds", "bot", "players", rule),
        within="minutes",
        shown_only=[span + _FIXED for span in _SPANS],
    ).question()
    for name, title, rule, versions in (
        (
            "seed-cubes",
            "12, 16 or 18 seed cubes?",
            "quarters",
            {f"{n} seed cubes": {"seed_cubes": n} for n in (18, 16, 12)},
        ),
        (
            "halves",
            "Quarters, halves or fixed rounds?",
            "fixed_rounds",
            {
                f"{span}{how}": {"quarters": count, "quarter_ends": ends}
                for how, ends in (("", "cube"), (_FIXED, "rounds"))
                for span, count in _SPANS.items()
            },
        ),
        (
            "timers",
            "What do the truck timers change?",
            "truckload",
            {label: {"least_timers": least, "most_timers": most} for label, (least, most) in _TIMERS.items()},
        ),
    )
)
