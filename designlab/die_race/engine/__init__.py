"""The one statement of Die Race 2000's rules, compiled. Start with `game.py`, which follows the rule sheet.

`state.py` has the two records that it works on: the rules as tables, and the race. A race holds an agenda of the steps
still to come, so it is plain data at every moment, and can be copied and keyed. `race.py` is its face for Python.
"""
