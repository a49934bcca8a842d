"""Postal addresses on a page, from its text, its markup and its maps, with each place counted once."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from webfunc.features.facts.addresses.address import Address, distinct_addresses, group_addresses, merged
from webfunc.features.facts.addresses.maps import map_addresses, with_coordinates
from webfunc.features.facts.addresses.markup import json_ld_addresses, microdata_addresses
from webfunc.features.facts.addresses.text.prose import Span, addresses_in
from webfunc.features.facts.addresses.words import any_word
from webfunc.features.facts.regions import likely_countries
from webfunc.features.page.document import Document

__all__ = ["Address", "address_mentions", "distinct_addresses", "find_addresses", "group_addresses", "merged"]

MAX_ADDRESSES = 1000  # from a page's text; more would change no answer
_MAX_IN_DATA = 200  # from each of its microdata, JSON-LD and maps, where every one is read as a text of its own
_START, _END = 250_000, 20_000  # characters read of a huge page: its start, and its footer
_MARKED_REACH = 160  # characters after a label, or of an `<address>`, that its address lies in


def find_addresses(document: Document) -> list[Address]:
    """Each place once, whoever's it is."""
    return distinct_addresses(address_mentions(document))


def address_mentions(document: Document) -> list[Address]:
    """Every address of the page's text, and then of its markup. One place may come many times."""
    home = likely_countries(document)
    found = list(islice(_shown_addresses(document, home), MAX_ADDRESSES))
    for finder in (microdata_addresses, json_ld_addresses, map_addresses):
        found += filter(None, islice(finder(document, home), _MAX_IN_DATA))
    return with_coordinates(document, found)


def _shown_addresses(document: Document, home: Sequence[str]) -> Iterator[Address]:
    positions = document.positions
    text = _without_options(document)
    if len(text) > _START + _END:
        text = text[:_START].ljust(len(text) - _END) + text[-_END:]
    elements = map(positions.span_of, document.by_tag("address")[:MAX_ADDRESSES])
    marked = [(start, min(end, start + _MARKED_REACH)) for start, end in elements if start < end]
    in_element = bytearray(len(text) + 1)
    for start, end in marked:
        in_element[start:end] = b"\1" * (end - start)
    marked += islice(_labelled(text), MAX_ADDRESSES)
    for address in addresses_in(text, home, sorted(marked)):
        node = positions.element_at(address.start, address.end)
        yield address._replace(node=node, source="address" if in_element[address.start] else "text")


def _labelled(text: str) -> Iterator[Span]:
    """The line after each label for an address, such as "Address:"."""
    for label in _label().finditer(f"\n{text}"):
        start = label.end() - 1
        yield start, start + len(text[start : start + _MARKED_REACH].partition("\n")[0])


@cache
def _label() -> re.Pattern[str]:
    qualifier = "(?i:our|postal|street|visiting|office|unsere|notre|nuestra) "
    # It opens with one class of characters, which `re` scans for fast.
    return re.compile(rf"[\n|•·.](?:(?<=\n)|(?<!\n) )(?:{qualifier})?{any_word('labels')} ?(?:[:：]\s?|\n)")


def _without_options(document: Document) -> str:
    """The body's text with drop-down lists blanked out: they offer choices, and give no address."""
    text, pieces, done = document.body_text, [], 0
    for start, end in map(document.positions.span_of, document.by_tag("select")):
        if done <= start < end:
            pieces += [text[done:start], "\n" * (end - start)]
            done = end
    return "".join([*pieces, text[done:]])
