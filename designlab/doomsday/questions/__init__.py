"""Questions about Doomsday Race: `exact` needs no bots, `balance` simulates races, and `cards` judges the deck."""
