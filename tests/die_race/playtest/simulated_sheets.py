"""The simulated sheets in data/playtests. To write them again: python -m tests.die_race.playtest.simulated_sheets"""

from random import Random

from designlab.files.places import SHIPPED

FOLDER = SHIPPED / "data" / "playtests"


def pick(random, options):
    """Only `random()` gives the same stream on every Python."""
    return options[int(random.random() * len(options))]


def sprints(random, games, faces=(1, 2, 3, 4, 5, 6)):
    yield "game,dice,distance"
    for game in range(1, games + 1):
        for _ in range(5):
            roll = [pick(random, faces) for _ in range(pick(random, (2, 3, 3, 4, 5)))]
            yield f"{game},{len(roll)},{max(value * roll.count(value) for value in roll) * len(roll)}"


def bombs(random, games):
    yield "game,bomb 1,bomb 2,bomb 3"
    for game in range(1, games + 1):
        draws = sorted(sorted(range(1, 55), key=lambda _: random.random())[:4])
        yield ",".join(map(str, [game, *draws[:3]]))


def winners(random, games):
    yield "game,players,winner"
    for game in range(1, games + 1):
        yield f"{game},2,{1 if random.random() < 0.6 else 2}"


def sheets():
    made = {
        "sprints": ("fair dice", sprints(Random(1), 8)),
        "loaded-dice": ("dice with a second 6 in place of the 1", sprints(Random(1), 12, (2, 3, 4, 5, 6, 6))),
        "bombs": ("well-shuffled decks of 54 cards with 4 bombs", bombs(Random(1), 12)),
        "winners": ("a coin that lets the first player win 60% of the time", winners(Random(1), 12)),
    }
    return {
        f"simulated-{name}.csv": "\n".join(
            [f"Simulated by computer from {source}. These are not real games.", *lines, ""]
        )
        for name, (source, lines) in made.items()
    }


if __name__ == "__main__":
    for name, text in sheets().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
