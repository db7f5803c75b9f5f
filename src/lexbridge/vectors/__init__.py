"""Word vectors and their file formats."""

from lexbridge.vectors.saving import FORMATS
from lexbridge.vectors.table import Vectors, read_trusted, write_native

__all__ = ["FORMATS", "Vectors", "read_trusted", "write_native"]
