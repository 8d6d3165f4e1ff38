"""Questions about Doomsday Race: `exact` needs no bots, `races` simulates whole games, and `cards` judges the deck."""
