"""Every option, declared once."""

from lexbridge.options.base import ComputeOptions, Options, TextOptions

__all__ = ["ComputeOptions", "Options", "TextOptions"]
