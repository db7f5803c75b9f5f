"""From word vectors in two languages to a bilingual dictionary."""
