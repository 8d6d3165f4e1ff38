"""The comparisons that Dan Isaac's notes on Die Race 2000 ask for."""

from designlab.die_race.questions.cards import STRONGEST, card_worth
from designlab.die_race.questions.skill import WORTH, race_skill
from designlab.model.answer import Aim
from designlab.whatif.ready_made import ReadyMade

race_variants = ReadyMade(
    "race-variants",
    "Does rolling on the draw, or one action a turn, reward skill more?",
    race_skill,
    {
        "As written": {"roll_fuel": "at_sprint", "actions_per_turn": 2},
        "Roll when drawn": {"roll_fuel": "when_drawn", "actions_per_turn": 2},
        "One action a turn": {"roll_fuel": "at_sprint", "actions_per_turn": 1},
    },
    "Least worth of skill",
    Aim("more", "the most reward for skill"),
    "The best simple habit falls short of a fair share of the wins by at least",
    also=(WORTH,),
    main=("max_dice",),
).question()

_DYNAMITE = {
    f"{amount}, {who}": {"card": "Dynamite", "dynamite_takes": takes, "dynamite_picks": picks}
    for picks, who in {"random": "at random", "victim": "victim picks"}.items()
    for takes, amount in {"half": "Half", "two": "2 cards", "three": "3 cards"}.items()
}
_SUPPRESSION = {
    f"Keeps {amount}": {"card": "Fire Suppression", "suppression_keeps": keeps}
    for keeps, amount in {"two": 2, "three": 3, "half": "half"}.items()
}
card_alternates = ReadyMade(
    "card-alternates",
    "How do the alternate wordings compare?",
    card_worth,
    _DYNAMITE | _SUPPRESSION,
    STRONGEST,
    Aim("more", "the strongest card"),
    "To its holder's chance to win, the card adds",
    also=("To casual players it adds",),
    main=("card", "bot"),
    menu="card",
    favours_first=False,
).question()
