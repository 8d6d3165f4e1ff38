"""What leaves the workbook: kits for playtesters, the full report, and the panel that makes them."""

import designlab.views  # noqa: F401 - it must load before Altair and nbformat, to halve the time that they take
