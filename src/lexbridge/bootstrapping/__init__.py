"""A dictionary and a translator from two texts that are not translations of each other."""
