"""The table as one player sees it, and the odds beside each of their choices."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from designlab.die_race.engine.actions import Action, Choose, Pass, Pick, Reroll, Scavenge, Sprint, Use
from designlab.die_race.engine.effects import portion
from designlab.die_race.engine.sprints import reroll_options, sprint_distance
from designlab.die_race.engine.state import PORTIONS
from designlab.die_race.engine.supplies import Supply
from designlab.die_race.engine.view import View
from designlab.errors import InputError
from designlab.odds.draws import specials_drawn
from designlab.odds.sprints import MAX_NITROUS
from designlab.play.scene import Marker, Piece, Scene, Track, Zone, face_down
from designlab.words import listing, number, percent, plural

COLOURS, SUPPLY_COLOUR = {"bomb": "#c0392b", "none": "#d68910"}, "#2874a6"


def scene(view: View) -> Scene:
    markers = tuple(Marker(position, seat) for seat, position in enumerate(view.positions))
    deck_note = f"{plural(view.bombs_in_deck, 'bomb')} among them"
    zones = [Zone("Supply deck", face_down(view.deck_size), note=deck_note)]
    if view.top:
        zones.append(
            Zone("Next cards, top first", tuple(piece for card in view.top for piece in _face_up(view, [card])))
        )
    if view.dice:
        zones.append(_dice(view))
    zones.append(Zone("Scrap yard", _face_up(view, view.scrap)))
    for seat, size in enumerate(view.pile_sizes):
        if seat == view.seat:
            zones.append(Zone("Stock pile", _face_up(view, view.pile), view.pile.faces, f"{view.pile.fuel} fuel", seat))
        else:
            zones.append(Zone("Stock pile", face_down(size), seat=seat))
    if view.task.cards:
        zones.append(Zone(f"Picked to {view.task.step}", _face_up(view, view.task.cards), seat=view.seat))
    return Scene(_status(view), (Track("Wasteland", view.rules.last_space, markers),), tuple(zones))


def _status(view: View) -> str:
    bombs = f"{view.bombs_drawn} of {plural(view.rules.ending_bomb, 'bomb')} drawn"
    if view.winners:
        return f"The race is over after {plural(view.turn, 'turn')}, {bombs}"
    count = view.task.number
    prompt = {
        "act": "",
        "window": "Use a card between actions?",
        "spend": f"Choose the fuel for {plural(count, 'die', 'dice')}.",
        "boost": "Use a card before the roll?",
        "roll": "Use a card on this roll?",
        "reroll": "Pick up the dice to roll again.",
        "bomb": "A bomb! Use a card against it?",
        "keep": f"Keep up to {plural(count, 'more card')}.",
        "discard": f"Discard {plural(count, 'more card')}.",
        "choose": "Choose a rival.",
        "last_sprint": "The ending bomb! One more sprint?",
        "return": "Choose the scrap to return.",
    }[view.task.step]
    actions = f"Player {view.turn_seat + 1} has {plural(view.actions_left, 'action')} left"
    return f"Turn {view.turn}, {actions}, {bombs}" + (f". {prompt}" if prompt else "")


def _dice(view: View) -> Zone:
    title = "This sprint" if view.task.step in ("roll", "reroll") else "Last sprint"
    note = plural(view.rules.scoring.distance(view.dice, view.nitrous), "space") + (
        " with the boost" if view.nitrous else ""
    )
    if view.task.dice:
        note += f"; picked up {listing(view.task.dice)}"
    return Zone(title, dice=view.dice, note=note)


def _face_up(view: View, cards: Iterable[Supply]) -> tuple[Piece, ...]:
    return tuple(
        Piece(str(card), count, view.setup.texts[card.name], COLOURS.get(card.effect, SUPPLY_COLOUR))
        for card, count in Counter(cards).items()
    )


def odds(view: View, action: Action) -> str:
    """An action's odds in words, from this seat's knowledge alone. They are exact, or else left out."""
    with suppress(InputError):
        match action:
            case Scavenge():
                return _draw_odds(view, 1)
            case Sprint(dice):
                return _sprint_odds(view, dice)
            case Use():
                return _card_odds(view, action)
            case Reroll(face):
                return f"{_best_keep(view, (*view.task.dice, face))} on average, at best from here"
            case Pick("Return", card, copies):
                return _chance_after(view, (*view.task.cards, *[card] * copies))
            case Pick(_, card):
                return view.setup.texts[card.name]
            case Choose(target):
                return f"on space {view.positions[target]}, with {plural(view.pile_sizes[target], 'card')}"
            case Pass() if view.task.dice:
                return f"{_best_keep(view, view.task.dice, exactly=True)} on average"
            case Pass() if view.task.step in ("boost", "roll", "reroll"):
                return _roll_odds(view, view.nitrous)
            case Pass() if view.task.step == "return":
                return _chance_after(view, view.task.cards)
    return ""


def _draw_odds(view: View, cards: int) -> str:
    if cards == 1 or view.top or view.stacked:
        risk = f"{percent(view.bomb_chance)} chance of a bomb{'' if cards == 1 else ' on top'}"
    else:
        bombs = specials_drawn(view.deck_size, view.bombs_in_deck, min(cards, view.deck_size))
        risk = f"{percent(bombs.at_least(1))} chance of a bomb"
    if view.bombs_to_go == 1:
        place = "ahead" if view.lead > 0 else "behind" if view.lead < 0 else "level"
        may_change = view.rules.last_sprint or "bomb" in view.setup.moments
        return f"{risk}, which ends the race" + ("" if may_change else f" with you {place}")
    exposed = 0 if view.rules.bomb_hits == "others" else sum(card.effect != "bomb_proof" for card in view.pile)
    theirs = 0 if view.rules.bomb_hits == "drawer" else sum(view.pile_sizes) - len(view.pile)
    stakes = f", with {plural(exposed, 'card')} of yours at stake" if exposed else ""
    return risk + stakes + (f"{' and' if exposed else ', with'} {theirs} in rivals' piles" if theirs else "")


def _sprint_odds(view: View, dice: int) -> str:
    """With any boost or reroll in hand played as well as it can be."""
    nitrous, rerolls = view.pile.spare("nitrous", dice), view.pile.spare("reroll", dice)
    cards = dict.fromkeys(card.name for card in view.pile if {"nitrous": nitrous, "reroll": rerolls}.get(card.effect))
    helped = f" with {listing(cards)}" if cards else ""
    if view.rules.roll_fuel == "when_drawn":
        if dice < view.pile.fuel:
            return "your pick of the dice already rolled"
        if rerolls:
            (_, mean), *_ = reroll_options(view.rules, view.pile.faces, nitrous=nitrous, rerolls=rerolls)
            return f"{number(mean)} spaces on average{helped}"
        spaces = view.rules.scoring.distance(view.pile.faces, nitrous)
        return plural(spaces, "space") + helped + (_left_out(view, spaces) or " for sure")
    distance = sprint_distance(view.rules, dice, nitrous=nitrous, rerolls=rerolls)
    overtaking = "" if view.lead > 0 else f"; {percent(distance.more_than(-view.lead))} chance to take the lead"
    average = f"{number(distance.mean())} spaces on average{helped}"
    return average + (_left_out(view, distance.outcomes[-1]) or overtaking)


def _left_out(view: View, furthest: int) -> str:
    """What the dice alone do not tell of a sprint."""
    if view.setup.moments & {"roll", "sprint"} or "dice" in view.rules.verbs:
        return ", before house rules and cards"
    passes_end = (
        view.rules.past_the_end != "keep_counting" and view.positions[view.seat] + furthest > view.rules.last_space
    )
    return ", if the track were long enough" if passes_end else ""


def _card_odds(view: View, use: Use) -> str:
    card, rules = use.card, view.rules
    if card.effect == "double_draw":
        return f"draw {card.amount}: {_draw_odds(view, card.amount)}"
    if card.effect == "dynamite" and use.target is not None:
        size = view.pile_sizes[use.target]
        return f"destroys {portion(card.amount, PORTIONS[rules.dynamite_takes], size)} of their {plural(size, 'card')}"
    if card.effect == "suppression":
        return f"saves up to {plural(portion(card.amount, PORTIONS[rules.suppression_keeps], len(view.pile)), 'card')}"
    if card.effect == "reroll":
        return f"{_best_keep(view, (), card.amount)} on average, with the best reroll"
    if card.effect == "nitrous":
        return _roll_odds(view, view.nitrous + card.amount)
    return view.setup.texts[card.name]


def _roll_odds(view: View, nitrous: int) -> str:
    if view.dice:
        return plural(view.rules.scoring.distance(view.dice, nitrous), "space")
    if view.rules.roll_fuel == "when_drawn":
        return ""
    return f"{number(sprint_distance(view.rules, view.task.number, nitrous=nitrous).mean())} spaces on average"


def _chance_after(view: View, returned: tuple[Supply, ...]) -> str:
    bombs = view.bombs_in_deck + sum(card.effect == "bomb" for card in returned)
    return f"then {percent(Fraction(bombs, view.deck_size + len(returned)))} of the deck is bombs"


def _best_keep(view: View, picked: tuple[int, ...], rerolls: int = 0, *, exactly: bool = False) -> str:
    """The best average distance from rerolling at least these dice, or exactly these."""
    left = Counter(view.dice) - Counter(picked)
    nitrous, rerolls = min(view.nitrous, MAX_NITROUS), rerolls or view.task.number
    options = reroll_options(view.rules, view.dice, nitrous=nitrous, rerolls=rerolls)
    best = next(mean for kept, mean in options if (Counter(kept) == left if exactly else Counter(kept) <= left))
    return f"{number(best)} spaces"
