"""A log of games reads the same in any layout, or else the reader asks."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from designlab import InputError
from designlab.die_race.playtest.games import LATER, played_games
from designlab.die_race.playtest.sheets import read_playtest
from designlab.files.sheets import Ambiguous


@pytest.fixture
def read(tmp_path):
    def games(text, choices=""):
        (tmp_path / "log.csv").write_text(text.replace(" / ", "\n"))
        return played_games(read_playtest(f"{tmp_path / 'log.csv'}{choices}"))

    return games


def by_player(headings, cells):
    def log(games):
        rows = (
            cells(g, seat, *each, each[1] == max(game.values()))
            for g, game in enumerate(games)
            for seat, each in enumerate(game.items(), 1)
        )
        return "\n".join([headings, *rows])

    return log


def by_game(headings, cells):
    def log(games):
        rows = (
            ",".join(cells(name, score, score == max(game.values())) for name, score in game.items()) for game in games
        )
        return "\n".join([",".join(headings.format(n) for n in range(1, 5)), *rows])

    return log


LAYOUTS = [
    by_player("Game,Player,Seat,Total Score", lambda g, seat, name, score, won: f"{g},{name},{seat},{score}"),
    by_player(
        "Date,Game,Player,Seat,VP", lambda g, seat, name, score, won: f"{g // 2} May,{g % 2},{name},{seat},{score}"
    ),
    by_player(
        "Round,Table,Name,Seat,Points", lambda g, seat, name, score, won: f"{g // 2},{g % 2},{name},{seat},{score}"
    ),
    by_player(
        "Date,Player,Seat,Result", lambda g, seat, name, score, won: f"{g} May,{name},{seat},{'Win' if won else 'Loss'}"
    ),
    by_player(
        "Game,Player,First,Won",
        lambda g, seat, name, score, won: f"{g if seat == 1 else ''},{name},{'x' * (seat == 1)},{won}",
    ),
    by_game("player {0} name,player {0} win", lambda name, score, won: f"{name},{int(won)}"),
    by_game("P{0},P{0} score", lambda name, score, won: f"{name},{score}"),
]
GAME = st.tuples(st.permutations(["Ann", "Max", "Cy", "Di"]), st.permutations([9, 20, 41, 60]), st.integers(2, 4))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=120)
@given(games=st.lists(GAME, min_size=1, max_size=4), layout=st.sampled_from(LAYOUTS))
def test_a_log_in_any_layout_reads_back_the_same(read, games, layout):
    games = [dict(zip(names[:players], scores, strict=False)) for names, scores, players in games]
    expected = [(tuple(game), list(game).index(max(game, key=game.get)) + 1) for game in games]
    assert [(game.names, game.winner) for game in read(layout(games))] == expected


DUELS = "Ann,60 / {0}Max,20 / {1}Cy,5 / {1}Di,9"


@pytest.mark.parametrize(
    ("text", "winners"),
    [
        ("player 1 name,player 1 win,player 2 name,player 2 win / Ann,1,Bo,0", [("Ann", 1)]),
        ("Date,Game,Player,Score / 1 May,1," + DUELS.format("1 May,1,", "2 May,1,"), [("Ann", 1), ("Di", 2)]),
        ("Table,Player,Score / A," + DUELS.format("A,", "B,"), [("Ann", 1), ("Di", 2)]),
        ("Date,Player,Score / 2026-05-01," + DUELS.format(",", "2026-05-02,"), [("Ann", 1), ("Di", 2)]),
        ("Player,Score / Ann,60 / Max,20 /  / Cy,5 / Di,9", [("Ann", 1), ("Di", 2)]),
        ("Game,Player,Score / 1,Ann,6 / 2,Ann,1 / 1,Max,2 / 2,Max,3", [("Ann", 1), ("Max", 2)]),
        ("game,player,place / 1,Ann,1 / 1,Max,2 / 2,Max,1 / 2,Ann,2", [("Ann", None), ("Max", None)]),
        ("game,player,score / 1,Ann,9 / 1,Max,2 / 2,Max,7 / 2,Ann,2", [("Ann", None), ("Max", None)]),
        ('players,winner / "Ann, Max",Ann / "Max, Ann",Max', [("Ann", None), ("Max", None)]),
        ("game,player,place,first / 1,A,1, / 1,B,2,x / 1,C,3, / 2,A,1,x / 2,B,2, / 2,C,3,", [("A", LATER), ("A", 1)]),
        ("Game,Player,Result" + "".join(f" / {n},Ann,Win / {n},Max,Loss" for n in (1, 2, 3)), [("Ann", None)] * 3),
        ("Game,Player,Result / 1,Ann,Draw / 1,Max,Draw / 2,Ann,L / 2,Max,W", [("", None), ("Max", 2)]),
        ("Game,Ann,Max / 1,60,20 / 2,5,9", [("Ann", None), ("Max", None)]),
        ("Game,Ann,Max,Sum,Seed / 1,60,20,80,123 / Wins,1,0,,", [("Ann", None)]),
        *((f"Game,Player,Score / 1,Ann,3 / 1,Max,9 / 1,{label},12", [("Max", 2)]) for label in ("Total", "Mean")),
        ("Game,Player,Result / 1,Ann,Defeat / 1,Max,Victory", [("Max", 2)]),
        ("Date,Ann,Max,Turns,First player / 1 May,60,20,99,Max", [("Ann", 2)]),
    ],
)
def test_games_are_told_apart_and_seats_are_not_guessed(read, text, winners):
    assert [(game.winner_name, game.winner) for game in read(text)] == winners


def test_the_designer_can_say_that_the_order_is_that_of_turns(read):
    assert read("game,player,place / 1,Ann,1 / 1,Max,2", "#order=turns")[0].winner == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game,player,score / 1,Ann,6 / 1,Max,2 / 1,Ann,6", "row 4: This game has rows for Ann"),
        ("game,player,score" + "".join(f" / 1,{name},5" for name in "ABCDEFG"), "2 to 6 players"),
        ("game,players,player,score / 1,3,Ann,6 / 1,3,Max,2", "one row for each"),
        ("Game,Round,Player,Score / 1,1,A,1 / 1,1,B,2 / 1,2,A,3 / 1,2,B,1", "only the final scores"),
        ("player,won / Ann,1 / Max,0 / Cy,0 / Di,1", "several winners"),
        ("player 1,player 2,winner / Ann,Ann,Ann", "different players"),
        ("Game,Result / 1,Win / 2,Loss", "does not say who won"),
        ("winner,minutes / 1,1.2.3", "must be in minutes"),
        ("Game,Player,Verdict / 1,Ann,Win / 1,Max,Loss", "No row of headings"),
    ],
)
def test_a_game_that_makes_no_sense_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [(["3:45", "8:30"], [3.75, 8.5]), (["0:45", "1:10", "1,5 h"], [45, 70, 90]), (["0:08:30", "20"], [8.5, 20])],
)
def test_a_column_of_lengths_has_one_reading(read, cells, minutes):
    assert [game.minutes for game in read("winner;minutes / " + " / ".join(f"1;{cell}" for cell in cells))] == minutes


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("winner,minutes / 1,20-25", [[22.5], [None]]),
        ("winner,minutes / 1,20 to 30 min", [[25], [None]]),
        ("winner,minutes / 1,3:45", [[225], [3.75]]),
        ("winner,minutes / 1,0:45 / 1,8:30", [[45, 510], [0.75, 8.5]]),
        ("Pub,Player,Score / Fox," + DUELS.format("Fox,", "Bell,"), [[None, None], [None]]),
    ],
)
def test_what_has_two_readings_offers_both(read, text, readings):
    with pytest.raises(Ambiguous) as doubt:
        read(text)
    choices = [source.partition("log.csv")[2] for source in doubt.value.candidates.values()]
    assert [[game.minutes for game in read(text, choice)] for choice in choices] == readings


@pytest.mark.parametrize(("cell", "winner"), [("60.5", "Ann"), ('"60,5"', "Ann"), ("+60", "Ann"), ("−5", "Bo")])
def test_a_persons_score_counts_however_it_is_written(read, cell, winner):
    (game,) = read(f"Game,Ann,Bo,Cy / 1,{cell},20,3")
    assert (game.players, game.winner_name) == (3, winner)


@pytest.mark.parametrize("cell", ["60*", "~60", "60?", "60 pts", '"1,200"'])
def test_a_score_that_is_not_a_plain_number_does_not_drop_its_player(read, cell):
    with pytest.raises(InputError, match="row 2"):
        read(f"Game,Ann,Bo,Cy / 1,{cell},20,3")


@pytest.mark.parametrize("headings", ["Score,Total Score", "Points,Total", "VP,Final Score"])
def test_two_columns_of_scores_are_asked_about(read, headings):
    log = f"Game,Player,{headings} / 1,Ann,5,50 / 1,Bo,9,10"
    with pytest.raises(Ambiguous):
        read(log)
    assert [read(log, f"#distance={each}")[0].winner_name for each in headings.split(",")] == ["Bo", "Ann"]


def test_a_row_of_peoples_scores_with_no_date_of_its_own_is_a_game_unless_it_may_be_a_total(read):
    log = "Date,Ann,Bo / 1 May,5,3 / ,7,9 / 8 May,2,1"
    assert [game.winner_name for game in read(log)] == ["Ann", "Bo", "Ann"]
    with pytest.raises(Ambiguous):
        read(f"{log} / ,14,13")
    assert len(read(f"{log} / ,14,13", "#row5=skip")) == 3
