"""The rules of Doomsday Race in play."""
