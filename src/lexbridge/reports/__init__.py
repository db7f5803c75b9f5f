"""One self-contained HTML page on a result."""

from lexbridge.reports.writing import report

__all__ = ["report"]
