"""Adversarial alignment and Procrustes refinement (Conneau et al. 2017)."""

from lexbridge.alignment.adversarial.refinement import refine
from lexbridge.alignment.adversarial.training import Outcome, train

__all__ = ["Outcome", "refine", "train"]
