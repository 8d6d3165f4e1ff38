"""Games of Production a second, on one core, beside the engine alone."""

from time import process_time

from designlab.play.playout import streams
from designlab.production import Rules, simulate
from designlab.production.box import BOX

GAMES = 300


def timed(work):
    began = process_time()
    return work(), process_time() - began


def record(rules, bot, seed):
    """The actions of one game."""
    chance, choices = streams(seed)
    game, actions = BOX.start(rules, chance), []
    while not game.is_terminal():
        actions.append(bot(game.view(game.current_player), game.legal_actions(), choices))
        game.apply(actions[-1])
    return actions


def replay(rules, records):
    for seed, actions in enumerate(records):
        game = BOX.start(rules, streams(seed)[0])
        for action in actions:
            game.apply(action)


def main():
    rules = Rules()
    simulate(rules, games=2, workers=1)  # pays for the imports
    for name in ("buy-and-hold", "trader", "random"):
        bot = BOX.bots[name]
        result, seconds = timed(lambda bot=bot: simulate(rules, [bot] * rules.players, GAMES, workers=1))
        records = [record(rules, bot, seed) for seed in range(GAMES)]
        _, bare = timed(lambda records=records: replay(rules, records))
        print(
            f"- Production, {rules.players} {name} bots: **{GAMES / seconds:,.0f} games a second** "
            f"({result.turns * GAMES / seconds:,.0f} turns); replaying recorded moves, with no views, bots or "
            f"measures, is {seconds / bare:.1f}× as fast"
        )


if __name__ == "__main__":
    main()
