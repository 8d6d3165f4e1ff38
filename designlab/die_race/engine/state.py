"""The two records that the engine works on, `TABLES` and `RACE`, and the names of the numbers in them.

A card is a number: its kind (a row of the tables), shifted left by `face_bits`. Those bits hold its dice, where fuel is
rolled when drawn. So cards that are alike are equal, and cards sort by name. A set of seats has bit n for seat n.
"""

from collections.abc import Callable

import numpy as np

from designlab.die_race.house_rules import DO, FACTS, WHEN
from designlab.die_race.rules import MAX_BOMBS, TIE_BREAKS, Rules
from designlab.odds.dice import MAX_DICE
from designlab.odds.draws import MAX_PIECES
from designlab.play.compiled import codes, record

MOST_SEATS = 6
MOST_CARDS = MAX_PIECES + 3
"""Also the most kinds of card. The spare ones are for the rows of fuel and bombs, and a card on trial."""
MOST_HOUSE_RULES = 1_000
MOST_STEPS = 2**14
MOST_CHOICES = MOST_SEATS * MOST_CARDS
MOST_SPRINTS = 2**20
MOST_ACTIONS = 1_000
MOST_GIFTS = 100
"""A turn to which actions are added more often than this is taken to be endless."""
FURTHEST = 2**52
"""No space, and no number of dice or actions owed, may be further from 0."""
REMEMBERED = 2**15

Zone = codes(*(f"pile_{seat}" for seat in range(MOST_SEATS)), "top", "left", "picked", "spent", "unused", "scouts")
"""The places that hold a list of cards. A seat's pile has the seat's number, and `top` is the cards that have been
peeked at. While cards are picked, they go from `left` to `picked`. `spent` paid for the present sprint, `unused` has
not yet been used against the present bomb, and `scouts` has the double draws used this turn."""
When = codes(*WHEN, "drawn", "never", "any_time", "own_turn", "for_scavenge", "boost", "reroll", "blast")
"""When a house rule or a card works by itself; and, from `any_time` on, when a card may be played."""
Who = codes("me", "others", "everyone", "leader", "last", "chosen")
_ABILITIES = ("nitrous", "reroll", "double_draw", "return_scrap", "suppression", "solar", "bomb_proof", "bomb", "none")
Do = codes(*DO, *_ABILITIES)
Step = codes(
    *(*DO, *_ABILITIES, "give_up", "trigger", "scrap", "next_turn", "scavenged"),
    *("explode", "blast", "missed", "last_sprint", "finish", "roll", "improve", "drive"),
)
"""What can wait on the agenda. The verbs of `Do` come first, with the same numbers."""
Task = codes(
    *("act", "window", "last_call", "spend", "boost", "roll", "reroll"),
    *("bomb", "keep", "discard", "return_", "choose", "last_sprint"),
)
"""What a player can be asked."""
Verb = codes("pass_", "scavenge", "sprint", "use", "pick", "choose", "reroll")
Tie = codes(*TIE_BREAKS)
Fact = codes(*FACTS, "dice", "distance", "roll")
Call = codes(
    *("draw", "is_bomb", "aside", "roll"),  # luck, where it is not the race's own
    *("amount", "only_if", "distance", "estimate"),  # what the rules' formulas and the exact odds give
    *("refuse", "tell", "decide", "chose", "pulse"),
)
"""What the engine asks of its host."""
Draw = codes("any", "bomb", "no_bomb")
Fault = codes("too_many_dice", "too_many_actions", "endless_turn", "too_far", "too_long")
Event = codes(
    *("draw", "draw_together", "bomb", "burn", "spend", "roll", "reroll", "sprint", "use", "move", "peek", "lose"),
    *("steal", "shuffle", "tie", "style", "tie_draw", "stall", "win"),
)
"""What the engine tells of, when a race is watched."""

INT = np.int64
BY_SEAT, DICE = (INT, MOST_SEATS), (INT, MAX_DICE + 1)

EFFECT = record(
    when=INT,
    who=INT,
    do=INT,
    amount=INT,  # 0 if it is a formula, or left to the rules
    amount_facts=INT,  # the set of facts that the amount's formula uses, or -1 if it is a number
    only_if_facts=INT,  # the same for the condition; -1 if there is none
    amount_hash=INT,  # of the formula's text
    only_if_hash=INT,
    holder_picks=INT,
    fuel=INT,  # from here on, for cards only
    copies=INT,
    invention=INT,  # its number among the cards that version 1.1 lacks, from 1
)
PORTIONS = {"half": 0, "two": 2, "three": 3}
"""The cards that Dynamite takes or Fire Suppression keeps, with 0 for half."""
NUMBERS: dict[str, Callable[[Rules], int]] = {
    "players": lambda rules: rules.players,
    "ending_bomb": lambda rules: rules.ending_bomb,
    "actions_per_turn": lambda rules: rules.actions_per_turn,
    "max_dice": lambda rules: rules.max_dice,
    "turn_limit": lambda rules: rules.turns_allowed,
    "tie_break": lambda rules: getattr(Tie, rules.tie_break),
    "finish_line": lambda rules: 4 * FURTHEST if rules.past_the_end == "keep_counting" else rules.last_space,
    "first_there_wins": lambda rules: rules.past_the_end == "first_wins",
    "stops_at_zero": lambda rules: rules.below_zero == "stops",
    "bomb_ends_turn": lambda rules: rules.after_bomb == "turn_ends",
    "bomb_hits_drawer": lambda rules: rules.bomb_hits != "others",
    "bomb_hits_others": lambda rules: rules.bomb_hits != "drawer",
    "last_sprint": lambda rules: rules.last_sprint,
    "stacked": lambda rules: rules.bomb_spacing == "one_per_pile",
    "stacks": lambda rules: rules.bombs,
    "rolls_when_drawn": lambda rules: rules.roll_fuel == "when_drawn",
    "nitrous_before_roll": lambda rules: rules.nitrous_use == "before_roll",
    "dynamite_takes": lambda rules: PORTIONS[rules.dynamite_takes],
    "victim_picks": lambda rules: rules.dynamite_picks == "victim",
    "suppression_keeps": lambda rules: PORTIONS[rules.suppression_keeps],
    "draws_together": lambda rules: rules.double_draw == "together",
    "bombs_return": lambda rules: rules.returned_scrap != "no_bombs",
    "sides": lambda rules: len(rules.die_faces),
    "scoring_hash": lambda rules: hash((rules.score, *map(str, (rules.die_faces, rules.wild_faces)))),
}
"""The fields of the tables that are one number each, and what they are under some rules. `Setup` fills in the rest."""
TABLES = record(
    **dict.fromkeys(NUMBERS, INT),
    head_start=BY_SEAT,
    starting_fuel=BY_SEAT,
    first_turn_actions=BY_SEAT,
    faces=DICE,  # ascending
    face_bits=INT,
    unit=np.float64,  # an average sprint of four dice, in which players measure distance
    below=(INT, MAX_BOMBS + 1),  # for a deck with a bomb in each stack, the cards below each, from the bottom one up
    moments=INT,  # the set of each `When` that any house rule or card has
    reads_roll=INT,  # whether any of them looks at the faces rolled
    fuel_kind=INT,
    bomb_kind=INT,
    extra_kind=INT,  # a card on trial, which comes up at a random draw; -1 for none
    kinds=INT,
    effect_count=INT,
    effects=(EFFECT, MOST_CARDS + MOST_HOUSE_RULES),  # each kind of card, and then each house rule
)

STEP = record(name=INT, seat=INT, target=INT, amount=INT)
CHOICE = record(verb=INT, card=INT, number=INT)
"""The number is a sprint's dice, a target (-1 for none), a face, or the copies picked."""
RACE = record(
    # The position.
    positions=BY_SEAT,
    turns=INT,
    turn_seat=INT,
    actions_left=INT,
    turn_over=INT,  # whether it is too late for a card to prolong the turn
    deck_size=INT,  # without `Zone.top`
    bombs_in_deck=INT,  # with it
    bombs_drawn=INT,
    stacked=INT,  # whether the deck still has one bomb in each stack
    owed_actions=BY_SEAT,
    owed_dice=BY_SEAT,
    owed_keeps=BY_SEAT,
    peeked=BY_SEAT,
    held=(INT, len(Zone)),
    fuel=(INT, len(Zone)),
    playable=(INT, len(Zone)),  # cards with an ability to use
    steps=INT,
    asked=INT,  # the seat that must decide
    task=INT,
    task_number=INT,  # the dice of the sprint, the cards still to pick, or the rerolls left
    task_detail=INT,
    winners=INT,
    # The present sprint, or the last one.
    dice_paid=INT,
    distance=INT,
    nitrous=INT,
    rolled=INT,
    lifted=INT,  # the dice picked up for a reroll
    longest=BY_SEAT,
    # The record of the game, which decides nothing.
    gifts=INT,  # how often actions have been added to this turn
    draws=INT,
    stalled=INT,
    tied=INT,
    final_drawer=INT,
    leader=INT,
    lead_changes=INT,
    sprints=INT,
    standings=INT,
    sprinters=INT,
    fuel_spent=INT,
    fuel_lost=INT,
    dice_cap=INT,
    extra_at=INT,
    extra_holder=INT,
    extra_used=INT,
    choice_count=INT,
    # How it is driven.
    is_watched=INT,  # whether the host is told of each event
    has_own_luck=INT,  # or else the host supplies it
    streams=(INT, MOST_SEATS + 4),
    # Lists, of which only the start is in use.
    dice=DICE,
    lifted_dice=DICE,
    fresh_dice=DICE,
    facts=(INT, len(Fact)),
    cards=(INT, (len(Zone), MOST_CARDS)),
    in_deck=(INT, MOST_CARDS),  # by kind: the deck is in no order, and luck picks a card as it is drawn or peeked at
    in_scrap=(INT, MOST_CARDS),
    agenda=(STEP, MOST_STEPS),  # the next step is last
    choices=(CHOICE, MOST_CHOICES),
    fronts=(np.uint8, MOST_SPRINTS),  # the seats in front at each of the `standings`: the start, and after each sprint
    # Not part of the race: the host's answers, which outlast it. See `formulas.recall`.
    remembered=(INT, (REMEMBERED, 4)),
)
DECK_STREAM, BOMB_STREAM, ASIDE_STREAM, BOT_STREAM = range(MOST_SEATS, MOST_SEATS + 4)
"""Of a race's random streams. Each seat's dice have the seat's number."""
