"""Raw text as tokens, and as a memory-mapped array of word numbers."""

from lexbridge.text.encoded import END, EncodedText, Texts
from lexbridge.text.tokenizer import Tokenizer
from lexbridge.text.training_text import training_text

__all__ = ["END", "EncodedText", "Texts", "Tokenizer", "training_text"]
