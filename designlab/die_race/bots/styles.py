"""How each compiled player chooses, and the one loop in which any players, compiled or not, play their games."""

from typing import Any

import numpy as np

from designlab.die_race.bots.estimates import Estimate
from designlab.die_race.bots.features import describe, is_best_reroll
from designlab.die_race.engine import game
from designlab.die_race.engine.board import kind_of, lead_of
from designlab.die_race.engine.measures import note_result
from designlab.die_race.engine.state import BOT_STREAM, MOST_SEATS, Call, Do, Task, Verb
from designlab.play import network
from designlab.play.compiled import (
    Record,
    ask_host,
    below,
    codes,
    compiled,
    entry_point,
    random_bits,
    record,
    seed_streams,
)
from designlab.play.tally import Array

Style = codes("python", "random", "habit", "thumb", "staller", "network", "learner")
PLAYER = record(
    style=np.int64, network=np.int64, sprint_at=np.int64, early_at=np.int64, behind=np.int64, dig_after=np.int64
)
"""One seat: its `Style`, its network's place among the weights, and the numbers of its habit or rule of thumb."""
Job = codes("new_games", "finish", "choose")
LINEUP = record(job=np.int64, enough=np.int64, shows_choices=np.int64, players=(PLAYER, MOST_SEATS))
PULSE = 2**16
"""After so many decisions the host gets a chance to cancel."""


@compiled
def _by_habit(race: Record, rules: Record, sprint_at: int) -> int:
    """Sprint with all that you can on holding enough fuel, use each card at its first chance, and aim at the leader."""
    last = race.choice_count - 1
    if race.task == Task.last_sprint or (race.task == Task.act and race.fuel[race.asked] >= sprint_at):
        return _largest_sprint(race)
    if race.choices[last].verb in (Verb.use, Verb.choose) and race.choices[last].number < 0:
        return last
    best, most = 0, -(2**62)
    for place in range(race.choice_count):
        choice, liking = race.choices[place], -(2**62)
        if choice.verb in (Verb.use, Verb.choose) and choice.number >= 0:
            liking = race.positions[choice.number]
        elif choice.verb == Verb.pick:  # the most fuel, and then solar fuel, and then the most copies
            kind = kind_of(rules, choice.card)
            liking = ((2 * kind.fuel + (kind.do == Do.solar)) << 16) + choice.number
            liking = -liking if race.task == Task.discard else liking
        elif race.task == Task.reroll:
            liking = int(is_best_reroll(race, rules, choice, Estimate.scoring, 0))
        if liking > most:
            best, most = place, liking
    return best


@compiled
def _largest_sprint(race: Record) -> int:
    """The place of the largest sprint on offer, or else of the first choice."""
    best = 0
    for place in range(race.choice_count):
        best = place if race.choices[place].verb == Verb.sprint else best
    return best


@compiled
def _use_of(race: Record, rules: Record, ability: int) -> int:
    """The place of the first use of a card with this ability, or else of the first choice."""
    for place in range(race.choice_count):
        if race.choices[place].verb == Verb.use and kind_of(rules, race.choices[place].card).do == ability:
            return place
    return 0


@compiled
def says_sprint(thumb: Record, fuel: int, bombs_drawn: int, lead: Any) -> Any:
    """Whether a `RuleOfThumb`, or a `PLAYER` with its numbers, says to sprint. In Python, `lead` may be an array."""
    if fuel >= thumb.sprint_at:
        return lead <= 0 if bombs_drawn == thumb.dig_after else True
    return (lead <= 0) & (lead >= -thumb.behind) if fuel >= thumb.early_at > 0 else False


@compiled
def _by_thumb(race: Record, rules: Record, player: Record, strong: int) -> int:
    """A `RuleOfThumb` says when to sprint. The `strong` choice stands wherever it is about a supply card."""
    choice = race.choices[strong]
    if race.task != Task.act or (choice.verb == Verb.use and kind_of(rules, choice.card).do != Do.double_draw):
        return strong
    sprints = says_sprint(player, race.fuel[race.asked], race.bombs_drawn, lead_of(race, rules, race.asked))
    return _largest_sprint(race) if sprints else _use_of(race, rules, Do.double_draw)


@compiled
def _by_stalling(race: Record, rules: Record, strong: int) -> int:
    """Draw no card while holding solar fuel, and return all scrap but bombs. Otherwise take the `strong` choice."""
    if race.task == Task.return_:
        for place in range(race.choice_count - 1, 0, -1):
            if kind_of(rules, race.choices[place].card).do != Do.bomb:
                return place
        return 0
    recycling = _use_of(race, rules, Do.return_scrap)
    if recycling:
        return recycling
    for place in range(race.held[race.asked] if race.task == Task.act else 0):
        if kind_of(rules, race.cards[race.asked, place]).do == Do.solar:
            return _largest_sprint(race)
    return strong


@compiled
def _choose(race: Record, rules: Record, player: Record, weights: Array, notes: Record) -> int:
    if player.style == Style.habit:
        return _by_habit(race, rules, player.sprint_at)
    if player.style == Style.python:
        return ask_host(Call.decide, 0, 0, 0)
    if player.style == Style.random:
        return below(random_bits(race.streams, BOT_STREAM), race.choice_count)
    describe(race, rules, notes)
    luck = random_bits(race.streams, BOT_STREAM) / 2.0**63 if player.style == Style.learner else -1.0
    strong = network.choose(notes, weights[player.network], race.asked, luck)
    if player.style == Style.thumb:
        return _by_thumb(race, rules, player, strong)
    return _by_stalling(race, rules, strong) if player.style == Style.staller else strong


@compiled
def _deal(race: Record, rules: Record, head: Array, seed: int) -> None:
    """Start a new race in a used record. `head` is its words, up to those that say how it is driven."""
    for word in range(len(head)):
        head[word] = 0
    game.lay_out(race, rules)
    seed_streams(race.streams, seed)
    if rules.extra_kind >= 0:
        race.extra_at = 1 + below(random_bits(race.streams, BOT_STREAM), race.deck_size)
    game.begin(race, rules)


@entry_point
def run(race: Record, head: Array, rules: Record, lineup: Record, weights: Array, notes: Record, results: Array) -> int:
    """Do the lineup's job: play a new game for each of the `results`, finish the race, or just give the next choice.

    Learners play new games only until their notes hold `lineup.enough` decisions. It gives the games played.
    """
    decisions = 0
    for number in range(len(results)):
        if lineup.job == Job.new_games:
            _deal(race, rules, head, results[number].seed)
        while True:
            if not race.choice_count:
                game.play_on(race, rules)
            if race.winners:
                break
            choice = 0
            if race.choice_count > 1:
                choice = _choose(race, rules, lineup.players[race.asked], weights, notes)
                if lineup.shows_choices:
                    ask_host(Call.chose, choice, 0, 0)
            if lineup.job == Job.choose:
                return choice
            game.apply(race, rules, choice)
            decisions += 1
            if not decisions % PULSE:
                ask_host(Call.pulse, 0, 0, 0)
        note_result(race, rules, results[number])
        sharing = 0
        for seat in range(rules.players):
            sharing += race.winners >> seat & 1
        for seat in range(rules.players):
            network.pay(notes, seat, (race.winners >> seat & 1) / sharing)
        if lineup.enough and notes.kept >= lineup.enough:
            return number + 1
    return len(results)
