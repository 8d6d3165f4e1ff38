"""The core stays small, and needs only the standard library."""

import subprocess
import sys
from pathlib import Path

from designlab import odds

CALLS = """
import sys
before = set(sys.modules)
from designlab import odds
str(odds.sprint(3, rerolls=1) + odds.bomb(3) + odds.shipments() + odds.demand({"blue": 2}, 1)["blue"])
print(*set(sys.modules) - before)
"""


def test_it_loads_only_the_standard_library_and_the_errors():
    loaded = subprocess.run([sys.executable, "-c", CALLS], capture_output=True, text=True, check=True).stdout.split()
    core = {f"designlab.odds.{path.stem}" for path in Path(odds.__file__).parent.glob("*.py")}
    others = {name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names}
    assert others - core == {"designlab", "designlab.errors", "designlab.lazy", "designlab.odds"}


def test_it_has_at_most_a_thousand_lines():
    assert sum(len(path.read_bytes().splitlines()) for path in Path(odds.__file__).parent.glob("*.py")) <= 1_000
