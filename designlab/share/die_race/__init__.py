"""Die Race 2000 for playtesters: its kit, its player aid and its cards."""
