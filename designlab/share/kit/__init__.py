"""The kit that playtesters are handed, its server, and the review of what they send back. It knows no game."""
