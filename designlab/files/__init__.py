"""Reading and writing what designers keep: spreadsheets, card lists and rules files."""

import designlab.model  # noqa: F401 - its Rules use the readers, which use its fields, so it must start first
