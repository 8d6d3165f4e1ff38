"""What playtesters are handed, and what they send back. A game's part in it is a `KitMaker`, in its own kit.py."""
