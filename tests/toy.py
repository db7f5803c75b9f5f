"""Two planted languages. Each word has one translation, and adjectives change sides."""

import numpy as np

NOUNS = {"chien": "dog", "chat": "cat", "homme": "man", "cheval": "horse", "bateau": "boat", "arbre": "tree"}
NOUNS |= {"oiseau": "bird", "poisson": "fish", "mur": "wall", "livre": "book", "lapin": "rabbit"}
ADJECTIVES = {"rouge": "red", "noir": "black", "vert": "green", "lent": "slow", "lourd": "heavy"}
VERBS = {"voit": "sees", "suit": "follows", "porte": "carries", "aime": "likes", "cherche": "seeks"}


def pairs(count, seed=0):
    rng = np.random.default_rng(seed)

    def pick(words):
        return list(words.items())[rng.integers(len(words))]

    def phrase():
        noun, adjective = pick(NOUNS), pick(ADJECTIVES)
        if rng.random() < 0.4:
            return f"le {noun[0]}", f"the {noun[1]}"
        return f"le {noun[0]} {adjective[0]}", f"the {adjective[1]} {noun[1]}"

    parts = [(phrase(), pick(VERBS), phrase()) for _ in range(count)]
    return [
        tuple(" ".join(part[side] for part in each).capitalize() + "." for side in (0, 1)) for each in parts
    ]


SMALL = {"dim": 48, "encoder_layers": 1, "decoder_layers": 1, "batch_tokens": 512, "threads": 1}
