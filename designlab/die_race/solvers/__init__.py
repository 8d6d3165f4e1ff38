"""Best play and exact odds for the basic game: fuel and bombs, where nothing is hidden."""
