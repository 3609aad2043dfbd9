"""The stem that the forms of an English word share."""

from functools import lru_cache

import snowballstemmer


@lru_cache(2**16)
def english_stem(word: str) -> str:
    # A stemmer keeps its word while it works, so threads can't share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
