"""The results of real games, set against the odds of the rules."""
