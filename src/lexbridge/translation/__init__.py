"""Sentence translation: text handling, networks, training and search."""
