"""Bots for Die Race 2000. A bot is any function of (view, legal actions, random stream) that returns an action."""
