"""The rules of Production in play."""
