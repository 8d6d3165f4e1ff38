"""A kit on a phone: from a file with no network, with scripts on and off, and served on loopback."""

from random import Random

import pytest
from playwright.sync_api import expect

from designlab import die_race, production
from designlab.catalogue import KITS
from designlab.die_race.engine.actions import SCAVENGE
from designlab.die_race.engine.game import start
from designlab.production.demand import moves_for
from designlab.share.kit.page import Letter, PlaytestKit
from designlab.share.kit.results import kept_results, read_results
from designlab.share.kit.serving import KitServer
from designlab.words import percent
from tests.browser.harness import watched_page

TAG = "</script><img src=x onerror=alert(1)> é🎲"
PHONE = 390, 844
ODD = {"head_start": (0, 3), "starting_fuel": (1, 0), "first_turn_actions": (1,), "after_bomb": "turn_ends"}


def kit_of(rules):
    return PlaytestKit(KITS[type(rules)], rules, rules, Letter(TAG, TAG, [TAG]))


@pytest.fixture(scope="module")
def standard():
    return kit_of(die_race.Rules())


@pytest.fixture
def phone(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNLAB_HOME", str(tmp_path))
    monkeypatch.setenv("DESIGNLAB_KIT_HOST", "127.0.0.1")
    with watched_page(browser, *PHONE) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
        assert (page.outside, page.errors, page.locator("img").count()) == ([], [], 0)


def offline(page, kit, folder):
    (path := folder / "kit.html").write_bytes(kit.file("html"))
    assert path.stat().st_size < 1_500_000
    page.context.set_offline(True)
    page.goto(path.as_uri())
    width, height = page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert width <= PHONE[0] and height <= 8 * PHONE[1]


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def test_a_game_is_tracked_outlives_a_reload_and_comes_back(phone, standard, tmp_path):
    offline(phone, standard, tmp_path)
    expect(phone.locator(".note p")).to_have_text(TAG)
    phone.get_by_label("Name of player 1").last.fill("<i>Blue</i>")
    tap(phone, *["Draw"] * 4, "Bomb", "Undo", *(f"Rolled a {face}" for face in (1, 3, 3, 5)))
    phone.reload()
    expect(phone.locator(".gauges b")).to_have_text(["8.0%", "0 of 3", "50"])
    tap(phone, "Nitrous added: more")
    expect(phone.get_by_role("button", name="Sprint 40 spaces")).to_be_visible()
    tap(phone, "Nitrous added: less", "Sprint 24 spaces", "Bomb", "Bomb", "Bomb")
    expect(phone.locator(".banner")).to_contain_text("<i>Blue</i> wins!")
    phone.locator("textarea[name=answer1]").fill(TAG)
    phone.reload()
    tap(phone, "Copy a code")
    with phone.expect_download() as download:
        tap(phone, "Save a file")
    tap(phone, "Copy a code")
    (sent,), notes = read_results(phone.locator("#code").input_value() + download.value.path().read_text())
    assert (sent.scores, sent.winners, sent.answers, sent.minutes) == ([24, 0], [1], [(TAG, TAG)], 1)
    assert sent.sent > read_results(download.value.path().read_text()).results[0].sent
    assert (sent.rules_of(die_race.Rules), notes) == (standard.rules, ["Left out 1 code as sent before."])

    phone.get_by_text("Players and a new game").click()
    tap(phone, "Players: more", "Copy a code")
    (fresh,) = read_results(phone.locator("#code").input_value()).results
    assert (fresh.id != sent.id, fresh.names, fresh.winners, fresh.answers) == (True, ["<i>Blue</i>", "", ""], [], [])


@pytest.mark.parametrize("changes", [{}, {**ODD, "tie_break": "later_seat"}])
def test_the_tracker_agrees_with_the_engine(phone, tmp_path, changes):
    rules = die_race.Rules.basic(fuel=8, **changes)
    offline(phone, kit_of(rules), tmp_path)
    phone.get_by_text("Players and a new game").click()
    press = """name => [...document.querySelectorAll("button")]
        .find((button) => (button.ariaLabel ?? button.textContent).startsWith(name)).click()"""
    for seed in range(4):
        race, rng = start(rules, Random(seed)), Random(seed)
        while actions := race.legal_actions():
            assert phone.locator(".gauges b").first.inner_text() == percent(race.view(0).bomb_chance)
            lanes = [f"Player {seat + 1} {pile.size} card" for seat, pile in enumerate(race.piles)]
            expect(phone.locator(".lane")).to_contain_text(lanes)
            bombs = race.bombs_drawn
            race.apply(action := rng.choice(actions) if seed else SCAVENGE)
            taps = ["Bomb" if race.bombs_drawn > bombs else "Draw"]
            for name in taps if action is SCAVENGE else [*(f"Rolled a {n}" for n in race.dice), "Sprint"]:
                phone.evaluate(press, name)
        expect(phone.locator(".lane b")).to_have_text(list(map(str, race.positions)))
        expect(phone.locator(".banner")).to_contain_text(f"Player {race.winners()[0] + 1} wins")
        phone.evaluate(press, "New game")


@pytest.mark.parametrize("scripts", [True, False])
def test_the_odds_work_by_tapping(browser, standard, tmp_path, scripts):
    guide = standard.contents.lookups[0]
    key, lines = next((key, lines) for key, lines in guide.answers.items() if len(lines) == 3)
    with watched_page(browser, *PHONE, java_script_enabled=scripts) as page:
        offline(page, standard, tmp_path)
        for letter, dial, band in zip("abcdef", guide.dials, key, strict=True):
            page.locator(f"label[for=sprint-{letter}{dial.bands.index(band)}]").click()
        shown = page.locator("[data-lookup=sprint] .answers p:visible")
        expect(shown).to_have_text([f"{line.verdict} {line.detail}" for line in lines])
        page.locator("summary", has_text="be a bomb?").click()
        for text in ("3", "20"):
            page.locator("[data-lookup=risk] label").get_by_text(text, exact=True).first.click()
        expect(page.locator("[data-lookup=risk] .answers b:visible")).to_have_text("15.0%")
        assert page.get_by_text("This preview runs no scripts").is_visible() != scripts
        assert page.locator("button:visible").count() == 0 or scripts
        if scripts:
            page.get_by_role("spinbutton", name="My lead").fill(str(lines[1].start))
            page.keyboard.press("Enter")
            page.reload()
            expect(shown.and_(page.locator(":not(.off)"))).to_have_text(f"{lines[1].verdict} {lines[1].detail}")


def test_a_served_kit_sends_its_result_straight_back(phone, standard):
    server = KitServer(standard)
    try:
        phone.goto(server.url)
        tap(phone, "Bomb", "Bomb", "Bomb", "Send")
        expect(phone.locator("#sent")).to_contain_text("Sent.")
    finally:
        server.stop()
    assert [(result.scores, result.winners) for result in kept_results()] == [([0, 0], [2])]


@pytest.mark.parametrize("ranking", ["dense", "competition"])
def test_productions_prices_follow_the_library(phone, tmp_path, ranking):
    offline(phone, kit_of(production.Rules(ranking=ranking, seed_cubes=6, least_shipment=2)), tmp_path)
    tap(phone, "Built blue")
    phone.get_by_text("Enter a shipment's draw").click()
    for colour, count in zip(production.COLOURS, drawn := (3, 3, 2, 0, 1, 1), strict=True):
        tap(phone, *[f"{colour.capitalize()} drawn: more"] * count)
    tap(phone, "Move the prices")
    prices = [
        12 + move - (colour == 0) for colour, move in enumerate(moves_for(drawn, production.Rules(ranking=ranking)))
    ]
    expect(phone.locator(".prices b")).to_have_text([f"${price}" for price in prices])
