"""Production for playtesters: its kit and its player aid."""
