"""Compare, sweep, goal seek and find a fix. Each takes any question and gives an `Answer`."""

from designlab.whatif.comparison import compare
from designlab.whatif.fixes import find_fix
from designlab.whatif.goals import Target, seek
from designlab.whatif.sweeps import sweep

__all__ = ["Target", "compare", "find_fix", "seek", "sweep"]
