"""Panels, charts and handouts. Views know no game."""
