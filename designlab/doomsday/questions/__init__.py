"""Questions about Doomsday Race: `exact` needs no bots, and `simulated` plays races."""
