"""What the names in the markup and the texts of items hint at. The words are in data/menus.toml."""

import re
from functools import cache, lru_cache

from webfunc import data
from webfunc.features.document import Document

_NAMING_ATTRIBUTES = ("id", "class", "role", "aria-label")
_MAX_NAME_LENGTH = 200  # past this, a class attribute is a heap of utility classes
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_CACHED = 8192  # names and texts repeat, within a page and across pages


@cache
def _words() -> tuple[dict[str, re.Pattern[str]], dict[str, str]]:
    table = data.read_toml("menus.toml")
    patterns = {hint: re.compile("|".join(patterns)) for hint, patterns in table["names"].items()}
    return patterns, {text: sort for sort, texts in table["items"].items() for text in texts}


def hints_of(document: Document, node: int) -> frozenset[str]:
    """The keys of [names] that an element's tag and names match."""
    attrs = document.attrs[node]
    names = [attrs[name][:_MAX_NAME_LENGTH] for name in _NAMING_ATTRIBUTES if name in attrs]
    return _hints(" , ".join([document.tags[node], *names]))


@lru_cache(_CACHED)
def _hints(names: str) -> frozenset[str]:
    words = " , ".join([_plain(_CAMEL_HUMP.sub(" ", name)) for name in names.split(" , ")])
    return frozenset(hint for hint, pattern in _words()[0].items() if pattern.search(words))


@lru_cache(_CACHED)
def sort_of(text: str) -> str | None:
    """The key of [items] that lists this text."""
    return _words()[1].get(_plain(text))


def _plain(text: str) -> str:
    return _NOT_LETTERS.sub(" ", text).strip().lower()
