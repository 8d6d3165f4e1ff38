"""A kit on a phone: from a file with no network, with scripts on and off, and served on loopback."""

import re
import sys
from contextlib import closing, contextmanager
from functools import cache
from random import Random

import pytest
from playwright.sync_api import expect

from designlab import die_race, production
from designlab.die_race.engine.actions import SCAVENGE
from designlab.die_race.engine.race import start
from designlab.die_race.house_rules import WHEN
from designlab.playtests.codes import read_results
from designlab.playtests.inbox import take_in
from designlab.production.demand import moves_for
from designlab.session.served import Served, served_links, stop_serving
from designlab.session.store import Documents
from designlab.share.games import KITS
from designlab.share.kit.page import NoteToTesters, PlaytestKit
from designlab.share.kit.review import review
from designlab.share.kit.serving import KitServer, serve
from designlab.words import percent
from tests.browser.harness import server, watched_page
from tests.share.sent import SHORT, is_open, kept_games, kept_results, until

TAG = "</script><img src=x onerror=alert(1)> é🎲"
PHONE = 390, 844
ODD = {"head_start": (0, 3), "starting_fuel": (1, 0), "first_turn_actions": (1,), "after_bomb": "turn_ends"}
RACE = KITS["die_race"]
PRESS = """names => names.forEach((name) => [...document.querySelectorAll("#track button")]
    .find((button) => (button.ariaLabel ?? button.textContent).startsWith(name)).click())"""


@cache
def kit_of(rules, name=TAG):
    return PlaytestKit(KITS[rules.game], rules, rules, NoteToTesters(name, TAG, [TAG]))


@cache
def tracker_of(rules):
    """A kit with these rules' tracker and the short race's advice, which takes no training."""
    short = kit_of(SHORT)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("designlab.share.die_race.kit.sprint_guide", lambda _: short.contents.lookups[0])
        return PlaytestKit(RACE._replace(aid=lambda _: short.aid), rules, rules, NoteToTesters("Tracker"))


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNLAB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DESIGNLAB_KIT_HOST", "127.0.0.1")
    yield (documents := Documents())
    stop_serving(documents)


@contextmanager
def new_phone(browser, **options):
    with watched_page(browser, *PHONE, **options) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
        errors = [error for error in page.errors if "Failed to load resource" not in error]  # a send that must wait
        assert (page.outside, errors, page.locator("img").count()) == ([], [], 0)


@pytest.fixture
def phone(browser):
    with new_phone(browser) as page:
        yield page


@pytest.fixture
def served(phone, store):
    """A phone with the short race open."""
    phone.goto(serve(store, kit_of(SHORT)))
    return phone


def offline(page, kit, folder):
    (path := folder / "kit.html").write_bytes(kit.file("html"))
    assert path.stat().st_size < 1_500_000
    page.context.set_offline(True)
    page.goto(path.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def go_to(page, screen):
    page.get_by_role("link", name=screen, exact=True).click()


def fill(page, box, *texts):
    for place, text in enumerate(texts, 1):
        page.locator("#report").get_by_label(f"{box} of player {place}").fill(str(text))


def answer(page, text):
    page.locator("#report textarea").first.fill(text)


def send(page, starter=None, *scores):
    """Report a game, and wait until it has arrived."""
    fill(page, "Score", *scores)
    tap(page, *([f"{starter} started"] if starter else []), "Send")
    expect(page.locator("#said")).to_contain_text("Arrived")


def track(page, starter="Player 1"):
    go_to(page, "Track")
    tap(page, f"{starter} starts")


def outcomes():
    return [game.outcome for game in kept_games()]


# An evening's results


def test_it_opens_on_the_result_and_each_send_is_another_game_with_the_right_seats(served):
    expect(served.get_by_label("Score of player 2")).to_be_in_viewport()
    fill(served, "Name", "Ann", "Bo")
    send(served, "Ann", 90, 40)
    send(served, "Bo", 90, 40)
    assert outcomes() == ["Ann 90 (won), Bo 40", "Bo 40, Ann 90 (won)"]
    tap(served, "Correct game 1")
    send(served, None, 30)
    assert outcomes() == ["Ann 30, Bo 40 (won)", "Bo 40, Ann 90 (won)"]
    expect(served.locator("#report h2")).to_contain_text("Game 3")


def test_a_tracked_game_that_the_other_player_starts_goes_to_the_right_seat(served):
    fill(served, "Name", "Ann", "Bo")
    track(served, "Bo")
    tap(served, "Draw", "Rolled a 5", "Sprint 5 spaces", "Bomb", "Bomb", "Bomb")
    go_to(served, "Send the result")
    send(served)
    assert outcomes() == ["Bo 5 (won), Ann 0"]


def test_two_phones_that_report_one_game_count_once_with_both_answers(served, browser):
    with new_phone(browser) as other:
        other.goto(served.url)
        for page, names, scores in ((served, ("Ann", "Bo"), (90, 40)), (other, ("Bo", "Ann"), (40, 90))):
            fill(page, "Name", *names)
            answer(page, f"Says {names[0]}")
            send(page, "Ann", *scores)
    (game,) = kept_games()
    assert (game.result.answers, game.remarks) == ([(TAG, "Says Ann"), (TAG, "Says Bo")], ["2 reports, counted once"])


def test_the_game_goes_on_after_a_send_and_in_a_second_tab(served):
    track(served)
    tap(served, "Draw", "Draw", "Bomb")
    go_to(served, "Result")
    tap(served, "Send")
    expect(served.locator("#said")).to_contain_text("still going")
    answer(served, "So far so good")
    send(served)
    second = served.context.new_page()
    second.goto(served.url)
    tap(second, "Draw")
    go_to(served, "Track")
    tap(served, "Bomb")
    for tab in (served, second):
        expect(tab.locator(".gauges b")).to_contain_text(["2 of 3", "7"])
    tap(second, "Bomb")
    go_to(second, "Result")
    send(second)
    (game,) = kept_games()
    assert (game.counts, game.result.answers) == (True, [(TAG, "So far so good")])


def test_what_is_missing_from_a_result_is_asked_for(served):
    def refusal():
        tap(served, "Send")
        return served.locator("#said").inner_text()

    assert "nothing to send" in refusal()
    fill(served, "Score", 24)
    assert "score of Player 2" in refusal()
    fill(served, "Score", 24, 24)
    assert "who started" in refusal()
    tap(served, "Player 1 started")
    assert "Tap who won" in refusal() and kept_results() == []
    tap(served, "Player 2 won")
    send(served)
    assert outcomes() == ["Seat 1 24, Seat 2 24 (won)"]


def test_a_result_waits_on_the_phone_until_the_server_is_back(phone, store):
    phone.clock.install()
    with closing(KitServer(store, waits_for_kits=True)):
        phone.goto(link := serve(store, kit_of(SHORT)))
    fill(phone, "Score", 9, 3)
    tap(phone, "Player 1 started", "Send")
    expect(phone.locator(".log")).to_contain_text("Not arrived yet")
    with closing(KitServer(store, waits_for_kits=True)):
        until(lambda: is_open(link))
        phone.clock.run_for(5000)
        expect(phone.locator(".log")).to_contain_text("Arrived")
    assert outcomes() == ["Seat 1 9 (won), Seat 2 3"]


def test_kits_are_told_apart_by_name_and_by_rules_and_all_stop_together(phone, store):
    kits = [kit_of(SHORT, "Red"), kit_of(SHORT, "Blue"), kit_of(SHORT.with_changes(fuel=6), "Red")]
    for score, kit in enumerate(kits, 1):
        phone.goto(link := serve(store, kit))
        send(phone, "Player 1", score, 0)
    found = review(die_race.Rules, kept_games(), RACE.judge)[::-1]
    assert [(each.heading.split()[0], each.games[0].result.scores[0]) for each in found] == [
        ("Red", 1),
        ("Blue:", 2),
        ("Red", 3),
    ]
    assert found[0].heading != found[2].heading and "Fuel cards: 6" in found[2].changes
    stop_serving(store)
    until(lambda: not is_open(link))


def test_the_kit_outlasts_its_page_and_a_restart_and_ends_with_the_launcher(phone, browser, store, tmp_path):
    with server(tmp_path, "app") as app, watched_page(browser) as desk:
        SHORT.save(app.home / "data" / "die_race" / "default.toml", overwrite=True)
        desk.goto(app.url("voila/render/notebooks/11-your-files.ipynb"))
        tap(desk, "Show a QR code")
        phone.goto(link := desk.locator(".dl-served code").inner_text())
        send(phone, "Player 1", 9, 3)
        expect(desk.locator(".dl-games")).to_contain_text("Seat 1 9 (won)")
        tap(desk, "Drop")
        expect(desk.locator(".dl-review")).to_contain_text("0 games")
        desk.goto(app.url("voila/render/notebooks/02-bombs.ipynb"))
        expect(desk.locator(".dl-serving")).to_contain_text(link)
        track(phone)
        tap(phone, "Draw")
    until(lambda: not is_open(link))
    with server(tmp_path, "app"):
        until(lambda: is_open(link))
        phone.reload()
        expect(phone.locator(".gauges b").last).to_have_text("11")


def test_a_correction_that_was_not_sent_is_not_listed_as_arrived(served):
    send(served, "Player 1", 81, 33)
    tap(served, "Correct game 1")
    fill(served, "Score", 88)
    tap(served, "Back to the next game")
    expect(served.locator(".log")).to_contain_text("Seat 1 81, Seat 2 33")
    expect(served.locator(".log .unsent")).to_be_visible()
    tap(served, "Correct game 1")
    send(served)
    expect(served.locator(".log")).to_contain_text("Seat 1 88")
    expect(served.locator(".log .unsent")).to_be_hidden()


def test_another_starter_after_a_tracked_game_gives_one_winner_on_both_screens(served):
    fill(served, "Name", "Ann", "Bo")
    tap(served, "Add a player")
    track(served, "Ann")
    tap(served, "Draw", "Rolled a 5", "Sprint 5 spaces", "Bomb", "Bomb", "Bomb")
    go_to(served, "Result")
    for starter in ("Bo", "Player 3", "Ann"):
        tap(served, f"{starter} started")
        expect(served.locator(".winner p")).to_have_text(starter)
        expect(served.locator(".banner")).to_contain_text(f"{starter} wins")


def test_a_double_tap_sends_once_and_the_reply_is_on_the_screen(served):
    served.set_viewport_size({"width": 360, "height": 480})
    fill(served, "Score", 9, 3)
    tap(served, "Player 1 started")
    button = served.get_by_role("button", name="Send", exact=True)
    button.evaluate("(send) => (send.scrollIntoView({block: 'end'}), send.click(), send.click())")
    expect(served.locator("#said:not(.problem)")).to_contain_text("Arrived")
    expect(served.locator("#said")).to_be_in_viewport(ratio=1)
    assert len(kept_results()) == 1


def test_a_kit_that_was_stopped_gives_up_and_offers_the_code(phone, store):
    phone.clock.install()
    serve(store, kit_of(SHORT, "Stays"))
    phone.goto(link := serve(store, kit_of(SHORT)))
    stop_serving(store, link.rpartition("/")[2])
    posts = []
    phone.on("request", posts.append)
    fill(phone, "Score", 9, 3)
    tap(phone, "Player 1 started", "Send")
    expect(phone.locator(".log .stopped")).to_be_visible()
    phone.clock.run_for(20_000)
    tap(phone, "Copy the code of game 1")
    assert (len(posts), read_results(phone.locator("#code").input_value())[0][0].scores) == (1, [9, 3])
    phone.goto(serve(store, kit_of(SHORT)))
    expect(phone.locator(".log")).to_contain_text("Arrived")


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_a_laptop_whose_address_changes_between_restarts(phone, store, monkeypatch):
    with closing(KitServer(store, waits_for_kits=True)):
        phone.goto(old := serve(store, kit_of(SHORT)))
        send(phone, "Player 1", 9, 3)
    monkeypatch.setenv("DESIGNLAB_KIT_HOST", "127.0.0.2")
    with closing(KitServer(store, waits_for_kits=True)):
        until(lambda: served_links(store))
        (new,) = served_links(store)
        assert new == old.replace("127.0.0.1", "127.0.0.2")
        assert "scan the new code" in Served.read(store).problem
        fill(phone, "Score", 20, 7)
        tap(phone, "Player 1 started", "Send", "Copy the code of game 2")
        take_in({"chat": phone.locator("#code").input_value().encode()})
        phone.goto(new)
        send(phone, "Player 1", 5, 1)
    assert [game.result.scores[0] for game in kept_games()] == [9, 20, 5]


def test_the_screen_follows_the_taps_where_neither_storage_nor_history_will(phone, tmp_path):
    """As in a preview in Safari, which refuses more than 100 changes to the history in 30 seconds."""
    phone.clock.install()
    phone.add_init_script("""
        const [refuse, replace] = [() => { throw new DOMException("No", "SecurityError"); }, history.replaceState];
        Storage.prototype.getItem = Storage.prototype.setItem = refuse;
        history.replaceState = (...parts) => (window.tooMany ? refuse() : replace.apply(history, parts));""")
    offline(phone, kit_of(SHORT), tmp_path)
    track(phone)
    phone.evaluate("window.tooMany = true")
    tap(phone, "Draw", "Draw")
    expect(phone.locator(".gauges b").last).to_have_text("10")
    phone.evaluate("window.tooMany = false")
    phone.clock.run_for(2000)
    phone.reload()
    expect(phone.locator(".gauges b").last).to_have_text("10")


# The tracker


def test_a_game_is_tracked_outlives_a_reload_and_comes_back_as_a_code(phone, tmp_path):
    offline(phone, tracker_of(rules := die_race.Rules()), tmp_path)
    fill(phone, "Name", "<i>Blue</i>")
    track(phone, "<i>Blue</i>")
    tap(phone, *["Draw"] * 4, "Bomb", "Undo", *(f"Rolled a {face}" for face in (1, 3, 3, 5)))
    phone.reload()
    expect(phone.locator(".gauges b")).to_have_text(["8.0%", "0 of 3", "50"])
    tap(phone, "Nitrous added: more")
    expect(phone.get_by_role("button", name="Sprint 40 spaces")).to_be_visible()
    tap(phone, "Nitrous added: less", "Sprint 24 spaces", "Bomb", "Bomb", "Bomb")
    expect(phone.locator(".banner")).to_contain_text("<i>Blue</i> wins!")
    go_to(phone, "Send the result")
    answer(phone, TAG)
    phone.reload()
    tap(phone, "Copy a code")
    (sent,), _ = read_results(phone.locator("#code").input_value())
    assert (sent.scores, sent.winners, sent.answers[0][1], sent.minutes) == ([24, 0], [1], TAG, 1)
    assert sent.rules_of(die_race.Rules) == rules
    tap(phone, "Add a player", "Player 3 started", "Player 3 won")
    with phone.expect_download() as download:
        tap(phone, "Save a file")
    (again, fresh), notes = read_results(download.value.path().read_text())
    assert (again, notes, fresh.names, fresh.winners, fresh.answers) == (sent, [], ["", "<i>Blue</i>", ""], [1], [])


def test_a_tap_counts_straight_after_typing(phone, tmp_path):
    offline(phone, kit_of(SHORT), tmp_path)
    track(phone)
    phone.get_by_role("spinbutton", name="Distance").press_sequentially("37")
    tap(phone, "Sprint 37 spaces")
    phone.get_by_text("Adjust for a card").click()
    phone.get_by_role("spinbutton", name="Player 2: space").press_sequentially("12")
    tap(phone, "Draw")
    expect(phone.locator(".lane b")).to_have_text(["37", "12"])
    expect(phone.locator(".gauges b").last).to_have_text("11")
    tap(phone, "Undo", "Undo")
    expect(phone.locator(".lane b")).to_have_text(["37", "0"])


def test_house_rules_are_called_out_when_due_and_the_buttons_stay_put(phone, tmp_path):
    rules = SHORT.with_changes(house_rules=[{"when": when, "do": "move", "amount": "turn"} for when in WHEN])
    offline(phone, tracker_of(rules), tmp_path)
    track(phone)
    said = {rule.when: rule.sentence(rules) for rule in rules.house_rules}
    places = set()
    for taps, due in [
        (["Draw"], [(1, when) for when in ("scavenge", "roll") if when in WHEN]),
        (["Rolled a 2", "Sprint 2 spaces"], [(1, "sprint"), (1, "turn_end"), (2, "turn_start")]),
        (["Bomb"], [(2, "bomb")]),
        (["Bomb", "Bomb"], [(1, "bomb")]),
    ]:
        tap(phone, *taps)
        expected = [f"Player {n}{', before any pile is lost' * (when == 'bomb')}: {said[when]}" for n, when in due]
        expect(phone.locator(".reminder > span")).to_have_text(expected)
        expect(phone.locator(".reminder").last).to_be_in_viewport(ratio=1)
        places.add(tuple(button.bounding_box()["y"] for button in phone.locator("#track .row button").all()))
    assert len(places) == 1


def sprint(spaces):
    return [f"Rolled a {spaces}", f"Sprint {spaces} spaces"]


@pytest.mark.parametrize(
    ("rule", "taps", "spaces"),
    [
        ({"amount": "-5"}, ["Apply"], [4, 1]),
        ({"amount": -9}, ["Apply"], [4, 0]),
        ({"who": "others", "amount": 3}, ["Apply"], [7, 6]),
        ({"who": "leader", "amount": -3}, ["Apply"], [4, 3]),
        ({"who": "last", "amount": 20}, ["Apply"], [24, 6]),
        ({"who": "everyone", "amount": -5}, ["Apply"], [0, 1]),
        ({"amount": -5, "only_if": "fuel > 2"}, ["Skip"], [4, 6]),
        ({"amount": -5, "only_if": "fuel > 2"}, ["Apply", "Undo", "Apply"], [4, 1]),
        ({"amount": "-fuel"}, ["Done"], [4, 6]),
    ],
)
def test_no_winner_is_named_until_the_last_bombs_house_rule_is_settled(phone, tmp_path, rule, taps, spaces):
    rules = SHORT.with_changes(ending_bomb=1, house_rules=[{"when": "bomb", "do": "move", **rule}])
    offline(phone, tracker_of(rules), tmp_path)
    track(phone)
    phone.evaluate(PRESS, ["Draw", *sprint(4), *sprint(6), "Bomb"])
    assert (phone.locator(".banner").count(), phone.get_by_label("Score of player 1").input_value()) == (0, "")
    tap(phone, *taps)
    expect(phone.locator(".lane b")).to_have_text(list(map(str, spaces)))
    expect(phone.locator(".banner")).to_contain_text(f"Player {spaces.index(max(spaces)) + 1} wins")


def test_plain_house_rules_are_carried_out_in_order_and_hold_up_the_next_action(phone, tmp_path):
    house_rules = [{"when": "turn_end", "do": "discard"}, {"when": "turn_start", "do": "actions"}]
    offline(phone, tracker_of(SHORT.with_changes(house_rules=house_rules)), tmp_path)
    track(phone)
    expect(phone.get_by_role("button", name="Draw")).to_be_disabled()
    tap(phone, "Apply", "Draw", "Draw", "Draw", "Apply", "Apply")
    expect(phone.locator(".lane small")).to_have_text(["2 cards", "0 cards · 3 actions left"])


@pytest.mark.parametrize("players", [2, 3, 6])
def test_the_tracker_fits_a_small_phone(phone, tmp_path, players):
    rules = SHORT.with_changes(players=players, house_rules=[{"when": "bomb", "do": "move", "amount": -5}])
    phone.set_viewport_size({"width": 360, "height": 640})
    offline(phone, tracker_of(rules), tmp_path)
    track(phone)
    expect(phone.get_by_role("button", name="Sprint", exact=True)).to_be_in_viewport(ratio=1)
    assert phone.locator(".tray").evaluate("(tray) => tray.scrollWidth <= tray.clientWidth")
    tab = phone.locator("nav [aria-current=true]").evaluate("(tab) => getComputedStyle(tab).backgroundColor")
    red, green, blue = (((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in re.findall(r"\d+", tab))
    assert 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05) >= 4.5, "WCAG's contrast with white text"


def test_the_minutes_go_on_when_the_ending_bomb_is_undone(phone, tmp_path):
    phone.clock.install()
    offline(phone, kit_of(SHORT), tmp_path)
    track(phone)
    for taps in (["Bomb", "Bomb"], ["Bomb"], ["Undo", "Draw"], ["Bomb"]):
        tap(phone, *taps)
        phone.clock.fast_forward("10:00")
    phone.get_by_text("Adjust for a card").click()
    tap(phone, "Player 1: space: more")
    expect(phone.get_by_label("Minutes played")).to_have_value("30")


@pytest.mark.parametrize(
    "changes", [{}, {**ODD, "tie_break": "later_seat"}, {"wild_faces": (1,)}, {"score": "highest(roll, 2) * dice"}]
)
def test_the_tracker_agrees_with_the_engine(phone, tmp_path, changes):
    rules = SHORT.with_changes(**changes)
    offline(phone, tracker_of(rules), tmp_path)
    go_to(phone, "Track")
    shown = "[...document.querySelectorAll('.gauges b, .lane small')].map((each) => each.textContent.split(' ')[0])"
    for seed in range(4):
        phone.evaluate(PRESS, ["Player 1 starts"])
        race, rng = start(rules, Random(seed)), Random(seed)
        while actions := race.legal_actions():
            risk, _, _, *piles = phone.evaluate(shown)
            assert (risk, piles) == (percent(race.view(0).bomb_chance), [*map(str, race.view(0).pile_sizes)])
            bombs = race["bombs_drawn"]
            race.apply(action := rng.choice(actions) if seed else SCAVENGE)
            taps = ["Bomb" if race["bombs_drawn"] > bombs else "Draw"]
            phone.evaluate(PRESS, taps if action == SCAVENGE else [*(f"Rolled a {n}" for n in race.dice), "Sprint"])
        expect(phone.locator(".lane b")).to_have_text(list(map(str, race.positions)))
        expect(phone.locator(".banner")).to_contain_text(f"Player {race.winners()[0] + 1} wins")
        phone.evaluate(PRESS, ["Start this game again"])


def test_a_roll_is_scored_past_nine_dice_and_past_the_table_the_distance_is_asked_for(phone, tmp_path):
    offline(phone, tracker_of(SHORT.with_changes(house_rules=[{"when": "roll", "do": "dice", "amount": 5}])), tmp_path)
    track(phone)
    phone.evaluate(PRESS, ["Rolled a 2"] * 11)
    expect(phone.get_by_role("button", name="Sprint 242 spaces")).to_be_enabled()
    phone.evaluate(PRESS, ["Rolled a 2"] * 10)
    expect(phone.get_by_role("button", name="type the distance")).to_be_disabled()


@pytest.mark.parametrize(
    "changes", [{}, {"ranking": "competition", "demand_steps": (4, 2, 0, -1, -20), "sell_drop": 2, "dividend": 3}]
)
def test_productions_prices_follow_the_library(phone, tmp_path, changes):
    rules = production.Rules(seed_cubes=6, least_shipment=2, **changes)
    offline(phone, kit_of(rules), tmp_path)
    track(phone)
    tap(phone, "Built blue", *["Sold green"] * bool(rules.sell_drop))
    phone.get_by_text("Enter a shipment's draw").click()
    for colour, count in zip(production.COLOURS, drawn := (3, 3, 2, 0, 1, 1), strict=True):
        phone.evaluate(PRESS, [f"{colour.capitalize()} drawn: more"] * count)
    tap(phone, "Move the prices")
    before = (11, 12 - rules.sell_drop, 12, 12, 12, 12)
    prices = [max(1, price + move) for price, move in zip(before, moves_for(drawn, rules), strict=True)]
    expect(phone.locator(".prices b")).to_have_text([f"${price}" for price in prices])
    expect(phone.locator(".reminder")).to_have_text(["Pay $3 on each share of blue, green."] * bool(rules.dividend))


# The odds


@pytest.mark.parametrize("scripts", [True, False])
def test_the_odds_work_by_tapping(browser, tmp_path, scripts):
    guide = kit_of(SHORT).contents.lookups[0]
    key, lines = next((key, lines) for key, lines in guide.answers.items() if len(lines) == 3)
    with new_phone(browser, java_script_enabled=scripts) as page:
        offline(page, kit_of(SHORT), tmp_path)
        expect(page.locator(".note p")).to_have_text(TAG)
        go_to(page, "Odds")
        for letter, dial, band in zip("abcde", guide.dials, key, strict=True):
            page.locator(f"label[for=sprint-{letter}{dial.bands.index(band)}]").click()
        shown = page.locator("[data-lookup=sprint] .answers p:visible")
        expect(shown).to_have_text([f"{line.verdict} {line.detail}" for line in lines])
        page.locator("summary", has_text="be a bomb?").click()
        for text in ("3", "10"):
            page.locator("[data-lookup=risk] label").get_by_text(text, exact=True).first.click()
        expect(page.locator("[data-lookup=risk] .answers b:visible")).to_have_text("30.0%")
        assert page.get_by_text("This preview runs no scripts").is_visible() != scripts
        assert page.locator("button:visible").count() == 0 or scripts
        if scripts:
            page.get_by_role("spinbutton", name="My lead").fill(str(lines[1].start))
            page.reload()
            go_to(page, "Odds")
            expect(shown.and_(page.locator(":not(.off)"))).to_have_text(f"{lines[1].verdict} {lines[1].detail}")
