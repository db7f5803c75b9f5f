"""The one way to open a user's file, and the one way to write a file."""

from lexbridge.files.lines import read_lines
from lexbridge.files.reading import open_input
from lexbridge.files.streams import Location
from lexbridge.files.writing import atomic_write, require_absent

__all__ = ["Location", "atomic_write", "open_input", "read_lines", "require_absent"]
