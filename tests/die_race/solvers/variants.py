"""Small basic games that between them use every rule option."""

from hypothesis import strategies as st

from designlab.die_race import Rules

VARIANTS = {
    "written": Rules.basic(fuel=7),
    "next bomb": Rules.basic(fuel=6, bombs=5, tie_break="next_bomb"),
    "shared, turn ends": Rules.basic(fuel=6, tie_break="shared", after_bomb="turn_ends"),
    "piles over the cap": Rules.basic(fuel=8, max_dice=2, actions_per_turn=3, ending_bomb=2, die_faces=(1, 4)),
    "one action, one bomb": Rules.basic(fuel=7, bombs=1, ending_bomb=1, actions_per_turn=1, die_faces=(2, 3, 3)),
    "blank faces": Rules.basic(fuel=7, die_faces=(0, 0, 5), score="value * count"),
    "small sprints pay": Rules.basic(fuel=6, die_faces=(1, 2, 3), score="value * 6 // dice"),
    "nobody moves": Rules.basic(fuel=3, die_faces=(0,)),
    "no fuel": Rules.basic(fuel=0),
}


@st.composite
def small_games(draw):
    ending_bomb = draw(st.integers(1, 3))
    tie_break = draw(st.sampled_from(["final_bomb", "next_bomb", "shared"]))
    return Rules.basic(
        fuel=draw(st.integers(1, 6)),
        bombs=ending_bomb + draw(st.integers(int(tie_break == "next_bomb"), 2)),
        ending_bomb=ending_bomb,
        tie_break=tie_break,
        actions_per_turn=draw(st.integers(1, 3)),
        max_dice=draw(st.integers(1, 4)),
        after_bomb=draw(st.sampled_from(["turn_goes_on", "turn_ends"])),
        die_faces=tuple(draw(st.lists(st.integers(0, 4), min_size=1, max_size=3))),
        score=draw(st.sampled_from(["value * count * dice", "value + count", "value * count^2"])),
    )
