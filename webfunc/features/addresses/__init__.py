"""Postal addresses on a page."""

from typing import NamedTuple

from webfunc.features.document import Document, json_text


class Address(NamedTuple):
    text: str
    node: int | None
    source: str
    town: str = ""
    postcode: str = ""


def find_addresses(document: Document) -> list[Address]:
    found = []
    for item in document.json_ld:
        street, town, code = (json_text(item.get(key)) for key in ("streetAddress", "addressLocality", "postalCode"))
        if street:
            found.append(Address(", ".join(filter(None, (street, town, code))), None, "json-ld", town, code))
    return distinct_addresses(found)


def distinct_addresses(addresses: list[Address]) -> list[Address]:
    return list({address.text.casefold(): address for address in addresses}.values())
