"""The one gradient loop, with its budget, checkpoints, curves and processes."""
