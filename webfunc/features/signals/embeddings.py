"""Word embeddings: small vectors that 40 languages share. python -m scripts.make.word_meanings makes the table."""

from functools import cache

import numpy as np

from webfunc import data
from webfunc.features.text.terms import look_up

FILE = "meanings.npz"
DIMENSIONS = 64
_LEVELS = 16  # four bits a number: a page averages hundreds of words, so the rounding cancels out
_STEP = 0.4  # between levels, in standard deviations


def pack(vectors: np.ndarray) -> np.ndarray:
    levels = np.clip(np.floor(vectors / _STEP) + _LEVELS // 2, 0, _LEVELS - 1).astype(np.uint8)
    return levels[:, 0::2] * np.uint8(_LEVELS) + levels[:, 1::2]


def vectors_of(keys: np.ndarray) -> np.ndarray:
    """The vectors of those terms that have one, by their keys."""
    vocabulary, codes, pairs = _table()
    _, rows = look_up(vocabulary, keys)
    return pairs.take(codes.take(rows, axis=0)).view(np.float32).reshape(len(rows), DIMENSIONS)


@cache
def _table() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    levels = np.stack(np.divmod(np.arange(_LEVELS**2), _LEVELS), axis=1)
    pairs = ((levels - (_LEVELS - 1) / 2) * _STEP).astype(np.float32).view(np.uint64).ravel()  # one look-up a byte
    with np.load(data.GENERATED / FILE, allow_pickle=False) as table:
        return table["keys"], table["codes"], pairs
