"""Made-up results, as a kit would send them, and ways to see what came of them."""

import socket
import time
from urllib.parse import urlparse

from designlab import die_race
from designlab.playtests.codes import GameResult, changed_rules, latest
from designlab.playtests.games import returned_games
from designlab.playtests.inbox import read_inbox

SHORT = die_race.Rules.basic(fuel=8)


def result(number, rules=SHORT, **parts):
    usual = {"game": rules.game, "version": "Short race", "rules": changed_rules(rules), "names": ["", ""]}
    return GameResult(id=str(number), **usual | {"scores": [30, 12], "winners": [1]} | parts)


def kept_results():
    return list(latest(read_inbox().results).values())


def kept_games():
    return returned_games(read_inbox())


def until(condition):
    """Wait for another thread or process to make the condition true."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_open(link):
    """Whether anything listens at the port of a kit that was served on loopback."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlparse(link).port)) == 0
