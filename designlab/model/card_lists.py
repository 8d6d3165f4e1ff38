"""The released import path of `describe_sheet`."""

from designlab.files.card_lists import describe_sheet

__all__ = ["describe_sheet"]
