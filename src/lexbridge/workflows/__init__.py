"""Jobs that join several parts of the library."""
