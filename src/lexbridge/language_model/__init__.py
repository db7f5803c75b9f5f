"""A language model that ranks next words, its curriculum, and log-rank."""
