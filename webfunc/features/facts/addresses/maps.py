"""Addresses and coordinates from the data behind a page's maps: script literals, `data-` attributes and map links."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any
from urllib.parse import unquote

import chompjs

from webfunc.features.facts.addresses.address import Address, distinct_addresses
from webfunc.features.facts.addresses.markup import MAX_FIELD_STREETS, Fields, from_fields, located
from webfunc.features.facts.addresses.text.prose import addresses_in
from webfunc.features.facts.addresses.words import listed
from webfunc.features.page.document import Document
from webfunc.features.page.schema_org import json_text

_MAX_RECORD = 6000  # characters of one place's literal
_MAX_VALUE = 600  # of a marker's pop-up text
_MAX_CARD_DEPTH = 6  # from an address up to the element that also holds its map or its pin
_PIN_ATTRIBUTES = ("data-lat", "data-latitude", "data-latlng", "href", "src", "data-src")
_BRACKET = re.compile(r"[{}\[\]]")
_PLACE_SIGN = re.compile(r"\d\.\d{4}|ddress|treet|dresse|ireccion")
_TAG = re.compile(r"<[^<>]{0,300}>")
_PAIR = re.compile(r"(-?\d{1,2}\.\d{3,16})\s?,[\s+]?(-?\d{1,3}\.\d{3,16})")
_EMBEDDED_PAIR = re.compile(r"!2d(-?\d{1,3}\.\d+)!3d(-?\d{1,2}\.\d+)")  # Google's embedded maps, longitude first
_PIN_PAIR = re.compile(r"!3d(-?\d{1,2}\.\d+)!4d(-?\d{1,3}\.\d+)")


def map_addresses(document: Document, home: Sequence[str]) -> Iterator[Address | None]:
    for node in document.by_attribute("map-data", "data-address"):
        attrs = document.attrs[node]
        if "map-data" in attrs:
            for record in _records(attrs["map-data"]):
                yield _from_record(record, home)
        if "data-address" in attrs and (pin := _pin(attrs)):
            address = from_fields(Fields(_TAG.sub(", ", attrs["data-address"])), "map", home)
            yield address and located(address, *pin)


def _records(script: str) -> Iterator[Any]:
    """The literals that may each be one place: the widest brackets that hold signs of a place, but no list of them.

    Brackets are paired before anything is parsed, so that code around a literal, or its loss at a cut, does no harm.
    """
    if script.count('\\"') > script.count('"') / 2:
        script = script.replace('\\"', '"')  # JSON inside a string
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for bracket in _BRACKET.finditer(script):
        if bracket[0] in "{[":
            opened.append(bracket.start())
        elif opened and bracket.end() - (start := opened.pop()) <= _MAX_RECORD:
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, bracket.end()))
    for start, end in spans:
        if _PLACE_SIGN.search(script, start, end):
            yield from _places_in(script[start:end])


def _places_in(literal: str) -> Iterator[Any]:
    values: list[Any] = []
    with suppress(ValueError, RecursionError):
        # From the first literal that is data: a function's body has braces too.
        start = re.search(r"""[{\[]\s*(?:[{\["']|\w+\s*:)""", literal)
        values += chompjs.parse_js_objects(literal[start.start() :] if start else "", loader_kwargs={"strict": False})
    for value in values:  # grows as it is walked
        if isinstance(value, dict | list):
            fields = _fields(value)
            if "street" in fields or ("latitude" in fields and "texts" in fields):
                yield fields
            else:
                values.extend(value.values() if isinstance(value, dict) else value)


def _fields(record: dict[str, Any] | list[Any]) -> dict[str, Any]:
    """A record's values by what they are, with those of its address and its position. Other strings are "texts"."""
    fields: dict[str, Any] = {}
    for key, value in record.items() if isinstance(record, dict) else (("", value) for value in record):
        sort = _sorts().get(key.lower().replace("_", "").replace("-", ""))
        if isinstance(value, dict):
            if sort in ("street", "position"):
                fields = {**_fields(value), **fields}
        elif isinstance(value, list):
            if sort == "position" and len(value) == 2 and all(isinstance(number, float) for number in value):
                pair = value[::-1] if record.get("type") == "Point" else value  # type: ignore[union-attr]
                fields["latitude"], fields["longitude"] = map(str, pair)
        elif (text := json_text(value)) and (sort == "position" or not key) and (point := _PAIR.search(text)):
            fields["latitude"], fields["longitude"] = point.groups()
        elif not key and isinstance(value, float):
            fields.setdefault("longitude" if "latitude" in fields else "latitude", text)
        elif text and sort and sort != "position":
            fields.setdefault(sort, text)
        elif isinstance(value, str) and text and (" " in text or not key):
            fields.setdefault("texts", []).append(text[:_MAX_VALUE])
    return fields


def _from_record(record: dict[str, Any], home: Sequence[str]) -> Address | None:
    """Without coordinates it must be a whole address: scripts also hold forms' labels and examples."""
    if "street" in record:
        street = _TAG.sub(", ", record["street"])
        if "number" in record and record["number"] not in street:
            street = f"{street} {record['number']}"
        street = f"{street}, {record['more']}" if record.get("more", "") not in street else street
        address = from_fields(Fields(street, *(record.get(key, "") for key in Fields._fields[1:])), "map", home)
    else:
        popup = "\n".join(filter(None, map(str.strip, _TAG.split("<br>".join(record["texts"])))))
        found = addresses_in(popup[:_MAX_VALUE], home, most=MAX_FIELD_STREETS)
        address = found[0]._replace(source="map", start=-1, end=-1) if found else None
    if not address or any(sample in address.text for sample in listed("samples")):
        return None
    name = record.get("name") or ("" if "street" in record else record["texts"][0])
    name = "" if "<" in name or address.street in name else name
    address = address._replace(name=name, phones=(record["phone"],) if "phone" in record else ())
    address = located(address, record.get("latitude", ""), record.get("longitude", ""))
    is_whole = address.number and address.town and address.postcode
    return address if is_whole or (address.latitude is not None and (address.number or address.postcode)) else None


@cache
def _sorts() -> dict[str, str]:
    sorts = (*Fields._fields, "more", "number", "name", "phone", "latitude", "longitude", "position")
    return {key: sort for sort in sorts for key in listed(f"{sort}_keys")}


def with_coordinates(document: Document, addresses: list[Address]) -> list[Address]:
    """Gives a shown address the point of the one map or pin in its card, if no other place is in that card."""
    shown = [address for address in addresses if address.node is not None]
    nodes = document.by_attribute(*_PIN_ATTRIBUTES) if shown else ()
    pins = {node: pin for node in nodes if (pin := _pin(document.attrs[node]))}
    if not pins:
        return addresses
    points: dict[int, set[tuple[str, str]]] = {}
    for node, pin in pins.items():
        for holder in (node, *islice(document.ancestors(node), 2 * _MAX_CARD_DEPTH)):
            points.setdefault(holder, set()).add(pin)
    places = Counter(holder for place in distinct_addresses(shown) for holder in _cards(document, place))

    def with_point(address: Address) -> Address:
        card = next((holder for holder in _cards(document, address) if holder in points), None)
        if address.latitude is not None or card is None or len(points[card]) > 1 or places[card] > 1:
            return address
        return located(address, *min(points[card]))

    return list(map(with_point, addresses))


def _cards(document: Document, address: Address) -> list[int]:
    return [] if address.node is None else [address.node, *islice(document.ancestors(address.node), _MAX_CARD_DEPTH)]


def _pin(attrs: dict[str, str]) -> tuple[str, str] | None:
    """The latitude and longitude in an element's `data-` attributes, or in the address of the map that it shows."""
    if latitude := attrs.get("data-lat") or attrs.get("data-latitude"):
        names = ("data-lng", "data-lon", "data-long", "data-longitude")
        return latitude, next((attrs[name] for name in names if name in attrs), "")
    link = attrs.get("href") or attrs.get("src") or attrs.get("data-src") or ""
    if "map" not in link and "data-latlng" not in attrs:
        return None
    link = attrs.get("data-latlng") or unquote(link).partition("bbox=")[0] + unquote(link).partition("marker=")[2]
    if pair := _PIN_PAIR.search(link) or _PAIR.search(link):
        return pair[1], pair[2]
    return (pair[2], pair[1]) if (pair := _EMBEDDED_PAIR.search(link)) else None
