"""The results that playtesters send back: their codes, the file that keeps them, and the games that they add up to."""
