"""Pig to 100, beside Die Race's duel with 44 cards."""

from designlab.own_game import push_your_luck
from tests.benchmarks.solvers import cold, duel


def pig(goal):
    return push_your_luck(roll="d6", bust="sum(dice) == 1", gain="sum(dice)", goal=goal).first_player_wins


def main():
    (wins, seconds, _), (_, baseline, _) = cold(pig, 100), cold(duel, 40)
    assert abs(wins - 0.530592725) < 1e-9
    print(f"- Pig to 100: {seconds:.2f} s, the 44-card duel {baseline:.2f} s: {seconds / baseline:.1f} times as long")


if __name__ == "__main__":
    main()
