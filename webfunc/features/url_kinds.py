"""The second paper's fixed URL rules: directories and postfixes that name a page's kind."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from webfunc.data import read_toml
from webfunc.features.url import Url, tokens


class Hint(NamedTuple):
    rule: str
    kind: str
    reason: str


def kind_hints(url: Url) -> Iterator[Hint]:
    """In order of precedence: directories, the innermost first; the same words elsewhere; the postfix."""
    words, postfixes = _kinds("words"), _kinds("postfixes")
    for directory in reversed(url.directories):
        if kind := words.get(directory.lower().replace("-", "").replace("_", "")):
            yield Hint("directory", kind, f"the URL has the directory /{directory}/")
    labels = url.host.split(".")
    for token in reversed(tokens(" ".join((*labels[:-2], *url.segments)))):
        if kind := words.get(token):
            yield Hint("word", kind, f'the URL has the word "{token}"')
    if kind := postfixes.get(labels[-1]):
        yield Hint("postfix", kind, f"the domain ends in .{labels[-1]}")
    elif len(labels) > 2 and len(labels[-1]) == 2 and (kind := postfixes.get(f"{labels[-2]}.*")):
        yield Hint("postfix", kind, f"the domain ends in .{labels[-2]}.{labels[-1]}")


@cache
def _kinds(table: str) -> dict[str, str]:
    return {entry: kind for kind, entries in read_toml("kind_urls.toml")[table].items() for entry in entries}
