"""The one statement of Die Race 2000's rules. Start with `game.py`, which follows the rule sheet.

A `Board` is a position, with an agenda of the steps still to come. A step that needs a decision asks for it and
names the step that takes the answer. So a position is plain data at every moment, and can be copied and keyed.
"""
