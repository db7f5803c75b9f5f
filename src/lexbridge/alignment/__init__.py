"""Two languages in one space: learning the maps, judging them, and translating with them."""
