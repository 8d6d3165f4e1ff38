"""Compare, sweep and goal seek. Each takes any question and gives an `Answer`."""

from designlab.whatif.comparison import compare
from designlab.whatif.goals import Target, seek
from designlab.whatif.sweeps import sweep

__all__ = ["Target", "compare", "seek", "sweep"]
