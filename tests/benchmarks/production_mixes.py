"""Searches on from the shipped mixes of Production's plans, and writes them afresh. Run it when the plans change."""

import json

from designlab.production.bots.search import Search
from designlab.production.bots.self_taught import SHIPPED, shipped_mixes
from designlab.production.bots.tycoon import Tycoon
from designlab.production.rules import Rules
from tests.production.twins import PROPOSAL

SEARCHES = [(Rules(), 3), (PROPOSAL, 3), *((Rules(players=players), 2) for players in (2, 4, 5))]
"""(rules, effort). The rest are the versions of the ready-made comparisons, and one without sabotage."""
SEARCHES += [
    (Rules(**changes), 1)
    for changes in (
        {"build_drop": 0},
        {"starting_shares": 3},
        *({"seed_cubes": cubes} for cubes in (16, 12)),
        {"quarters": 2},
        *({"quarter_ends": "rounds", "quarters": quarters} for quarters in (4, 2)),
        *({"least_timers": timers, "most_timers": timers} for timers in (3, 1, 5)),
    )
]


def write(mixes, known):
    plans = list(dict.fromkeys([*(plan for mix in mixes.values() for plan in mix.plans), *known]))
    stored = {
        "plans": [
            {name: value for name, value in vars(plan).items() if value != getattr(Tycoon, name)} for plan in plans
        ],
        "mixes": [
            {
                "rules": {name: value for name, value in rules if value != getattr(Rules(), name)},
                "plans": [plans.index(plan) for plan in mix.plans],
                "chances": mix.chances,
            }
            for rules, mix in mixes.items()
        ],
    }
    SHIPPED.write_text(json.dumps(stored).replace("}, {", "},\n{") + "\n", encoding="utf-8")


def main(searches=SEARCHES):
    mixes, known = shipped_mixes()
    for rules, effort in searches:
        nearest = min(mixes, key=lambda other, rules=rules: len(rules.differences(other)))
        mixes[rules] = mix = Search(rules, effort, seed=1).run(mixes[nearest], known, 4 + 4 * effort, 6 + effort)
        known = list(dict.fromkeys([*known, *mix.plans]))
        print(rules, *(f"{c:.0%} {plan.in_words()}" for plan, c in zip(mix.plans, mix.chances, strict=True)), sep="\n")
        write(mixes, known)


if __name__ == "__main__":
    main()
