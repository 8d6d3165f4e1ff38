"""The rules engine of Die Race 2000.

The course of a race is one generator, `turns.race`. Wherever a player must decide, it yields the seat, the
legal actions and the task in hand, and is sent the action chosen. So a card's effect reads from top to
bottom, however many choices it takes. `race.Race` wraps that generator in the protocol of `play`.
"""
