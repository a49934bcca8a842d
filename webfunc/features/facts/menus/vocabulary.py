"""What the names in the markup and the texts of items hint at. The words are in data/menus.toml."""

import re
from functools import cache, lru_cache

from webfunc import data
from webfunc.features.page.document import Document

_NAMING_ATTRIBUTES = ("class", "id", "role", "aria-label")
_MAX_CLASSES = 8  # of one element; those that name it come first
_MAX_NAME_LENGTH = 80
_STATES = frozenset({"has", "no", "with", "without"})  # "has-submenu" does not say what its element is
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_CACHED = 16_384  # names and texts repeat, within a page and across pages


@cache
def _words() -> tuple[dict[str, re.Pattern[str]], dict[str, str]]:
    table = data.read_toml("menus.toml")
    patterns = {hint: re.compile("|".join(patterns)) for hint, patterns in table["names"].items()}
    return patterns, {text: sort for sort, texts in table["items"].items() for text in texts}


def hints_of(document: Document, node: int) -> frozenset[str]:
    """The keys of [names] that an element's tag and names match."""
    return _hints_of_names(document.tags[node], *map(document.attrs[node].get, _NAMING_ATTRIBUTES))


@lru_cache(maxsize=256)
def _hints_of_names(tag: str, classes: str | None, *others: str | None) -> frozenset[str]:
    names = [tag, *(classes or "").split(maxsplit=_MAX_CLASSES)[:_MAX_CLASSES], *filter(None, others)]
    return frozenset().union(*map(_hints, names))


@lru_cache(_CACHED)
def _hints(name: str) -> frozenset[str]:
    if "[" in name or ":" in name:  # a utility class, such as "top-[--header-height]", names nothing
        return frozenset()
    name = name[:_MAX_NAME_LENGTH]
    return _hints_in(_plain(name if name.islower() else _CAMEL_HUMP.sub(" ", name)))


@lru_cache(_CACHED)  # "menu-item-12" and "menu-item-13" have the same words
def _hints_in(words: str) -> frozenset[str]:
    if not _STATES.isdisjoint(words.split()):
        return frozenset()
    return frozenset([hint for hint, pattern in _words()[0].items() if pattern.search(words)])


@lru_cache(_CACHED)
def sort_of(text: str) -> str | None:
    """The key of [items] that lists this text."""
    plain, sorts = _plain(text), _words()[1]
    words = plain.split()
    return sorts.get(plain) or sorts.get(" ".join([*words[:1], "..."])) or sorts.get(" ".join([*words[:2], "..."]))


def _plain(text: str) -> str:
    return _NOT_LETTERS.sub(" ", text).strip().lower()
