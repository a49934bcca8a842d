"""Text as plain lower-case terms, in any script. Nothing is stemmed or dropped: "our" and "near" are cues."""

import re
from collections.abc import Iterable
from zlib import crc32

import numpy as np

BREAK = "\n"  # a term of its own, so that no phrase runs from one line or link into the next
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han
_VOWEL_SIGNS = "\u0900-\u0963\u0981-\u0dff"  # Indic marks, which \w leaves out
_TERM = re.compile(f"[^\\W\\d_]+(?:[{_VOWEL_SIGNS}]+[^\\W\\d_]*)*|{BREAK}")
_ASCII_TERM_BYTES = bytes(byte if bytes([byte]).islower() or chr(byte) == BREAK else ord(" ") for byte in range(256))
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}][{_UNSPACED}]*")  # `re` scans for a first class fast, but not under a +
_PUNCTUATION = "’‘“”–—…·•©®™€£«»›→"  # all that keeps most English pages from being ASCII


def terms_of(text: str) -> list[str]:
    """Runs of letters. A script without spaces gives each pair of neighbouring characters."""
    text = text.lower()
    if not text.isascii():
        for mark in _PUNCTUATION:
            text = text.replace(mark, " ")
    if text.isascii():  # which a table splits twice as fast as a pattern does
        spaced = text.encode().translate(_ASCII_TERM_BYTES).decode().replace(BREAK, f" {BREAK} ")
        return list(filter(None, spaced.split(" ")))
    return _TERM.findall(_UNSPACED_RUN.sub(_pairs, text.replace("i\u0307", "i").replace("\xad", "")))


def keys_of(terms: Iterable[str]) -> np.ndarray:
    """A stable 32-bit key for each term, so that a vocabulary is one sorted array that loads at once."""
    return np.array([crc32(term.encode("utf-8", "replace")) for term in terms], dtype=np.uint32)


def look_up(vocabulary: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which keys are in a sorted vocabulary, and their rows there."""
    if not len(vocabulary):
        return np.zeros(len(keys), dtype=bool), np.zeros(0, dtype=np.intp)
    rows = vocabulary.searchsorted(keys)
    known = vocabulary.take(rows, mode="clip") == keys
    return known, rows[known]


def _pairs(match: re.Match[str]) -> str:
    run = match[0]
    return f" {' '.join([run[start : start + 2] for start in range(max(len(run) - 1, 1))])} "
