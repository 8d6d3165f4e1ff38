"""What a bot of your own sees, and what it chooses from."""

from designlab.doomsday.engine.actions import RacerMove as Move
from designlab.doomsday.engine.view import RacerView as View

__all__ = ["Move", "View"]
