"""Addresses that a page gives in fields: JSON-LD, microdata, RDFa and Open Graph."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from webfunc.features.facts.addresses.address import Address, Source, one_line
from webfunc.features.facts.addresses.gazetteer import look_up
from webfunc.features.facts.addresses.text.prose import addresses_in
from webfunc.features.facts.addresses.words import words
from webfunc.features.page.document import Document
from webfunc.features.page.schema_org import Item, json_text, json_texts, type_names

_PROPERTIES = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")
# The place of each among `Fields`, by its name in microdata and RDFa, and in Open Graph.
_FIELD_PLACES = {
    **{name.lower(): place for place, name in enumerate(_PROPERTIES)},
    **{
        name: place
        for place, name in enumerate(("street_address", "locality", "region", "postal_code", "country_name"))
    },
}
MAX_FIELD_STREETS = 10  # possible streets that are scored in the text of one address
_MAX_PIECES = 12  # texts of one field
_MAX_LENGTH = 200  # of an address; anything longer is a description
_MAX_FIELD_DISTANCE = 60  # nodes from one field of an address to the next
_MAX_DEPTH = 12  # from a field up to the thing whose address it is
_MAX_SCOPE = 400  # nodes of that thing in which its name, phone and position are looked for
_PLACEHOLDER = re.compile(r"[{}<>\[@©]|https?:|^(?:null|none|undefined|n/a)$", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\d.:/-])\d{1,5}(?![\d.:]\d)")
_UNSPACED = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")


class Fields(NamedTuple):
    street: str = ""
    town: str = ""
    region: str = ""
    postcode: str = ""
    country: str = ""


def json_ld_addresses(document: Document, home: Sequence[str]) -> Iterator[Address | None]:
    holders: dict[int, tuple[Item, str]] = {}  # for each object, the one that holds it and under which property
    for item in document.json_ld:
        for key, value in item.items():
            for inner in value if isinstance(value, list) else (value,):
                if isinstance(inner, dict):
                    holders[id(inner)] = item, key
        if "streetAddress" in item:
            holder, key = holders.get(id(item), (item, ""))
            fields = [Fields(*(json_text(item.get(name)) for name in _PROPERTIES))]
            holder = holder if key in ("address", "location") else item
        else:
            lines = item.get("address")
            holder = item
            fields = [
                Fields(json_text(line)) for line in (lines if isinstance(lines, list) else [lines]) if _is_line(line)
            ]
        for one in fields:
            address = from_fields(one, "json-ld", home)
            relation = "location" if holders.get(id(item), (item, ""))[1] == "location" else ""
            yield address and _described(address, item, holder, relation or holders.get(id(holder), (item, ""))[1])


def _is_line(value: Any) -> bool:
    return isinstance(value, str)


def _described(address: Address, item: Item, holder: Item, relation: str) -> Address:
    """With what the thing that has the address says of itself. One with several addresses names none of them."""
    described = address._replace(holder="".join(type_names(holder.get("@type"))[:1]), relation=relation.strip("@"))
    if isinstance(holder.get("address"), list) and len(holder["address"]) > 1:
        holder = item if "streetAddress" in item else {}
    position = holder["geo"] if isinstance(holder.get("geo"), dict) else holder
    phones = json_texts(item.get("telephone") if holder and "telephone" in item else holder.get("telephone"))
    described = described._replace(name=json_text(holder.get("name"))[:_MAX_LENGTH], phones=tuple(phones))
    return located(described, json_text(position.get("latitude")), json_text(position.get("longitude")))


def microdata_addresses(document: Document, home: Sequence[str]) -> Iterator[Address | None]:
    """Fields are grouped by their order, since real pages often leave the scope out."""
    nodes: dict[int, int] = {}  # of the fields so far, by their places
    last = 0
    for node in document.by_attribute("itemprop", "property"):
        name = document.attrs[node].get("itemprop") or document.attrs[node].get("property")
        if not name or (place := _FIELD_PLACES.get(name.rpartition(":")[2].lower().replace("-", "_"))) is None:
            continue
        if nodes and (place in nodes or node - last > _MAX_FIELD_DISTANCE):
            yield _from_nodes(document, nodes, home)
            nodes = {}
        nodes[place] = last = node
    yield _from_nodes(document, nodes, home)


def _from_nodes(document: Document, nodes: dict[int, int], home: Sequence[str]) -> Address | None:
    fields = Fields(*(_value(document, nodes[place]) if place in nodes else "" for place in range(len(_PROPERTIES))))
    address = from_fields(fields, "microdata", home)
    if not address:
        return None
    street = nodes[0]
    start, end = document.positions.span_of(street)
    if start < end:
        address = address._replace(node=street, start=start, end=end)
    for scope in islice(document.ancestors(street), _MAX_DEPTH):
        holder = "".join(type_names(document.attrs[scope].get("itemtype")))
        if holder and holder != "PostalAddress":
            inside = range(min(document.ends[scope], scope + _MAX_SCOPE) - 1, scope, -1)
            first = {document.attrs[node].get("itemprop"): node for node in inside}
            name, phone, latitude, longitude = (
                _value(document, first[key]) if key in first else ""
                for key in ("name", "telephone", "latitude", "longitude")
            )
            address = address._replace(holder=holder, relation=document.attrs[scope].get("itemprop", ""))
            if first.get("streetAddress") != street or holder.startswith("Web"):
                break
            address = address._replace(name=name[:_MAX_LENGTH], phones=(phone,) if phone else ())
            return located(address, latitude, longitude)
    return address


def _value(document: Document, node: int) -> str:
    return document.attrs[node].get("content", "").strip() or document.text(node, _MAX_PIECES)


def from_fields(fields: Fields, source: Source, home: Sequence[str]) -> Address | None:
    """The address that some fields give. The street's field may hold all of it."""
    street, town, region, postcode, nation = (
        "" if len(field) > _MAX_LENGTH or _PLACEHOLDER.search(value := one_line(field)) else value for field in fields
    )
    if not any(map(str.isalpha, street)):
        return None
    country = min(look_up(nation).country, default=nation.upper() if len(nation) == 2 and nation.isalpha() else "")
    home = [country] if country else home
    shown = _written_out(Fields(street, town, region, postcode, country), home)
    read = next(iter(addresses_in(shown, home, [(0, len(shown))], MAX_FIELD_STREETS)), None)
    number = _NUMBER.search(street)
    if not town and not postcode:
        if not read and not (number and "," in street):
            return None
    elif not number and (street == town or street.islower() or look_up(street).town):
        return None
    read = read or Address(shown, None, source, _NUMBER.sub("", street), number[0] if number else "", street=street)
    if read.town and read.town in region and not look_up(town).settlement:
        town, region = read.town, ""  # a ward, in a city that is its own region
    elif "," in town and read.town in town.split(", "):
        town = read.town  # without its district or its region
    rest = street.removeprefix(read.street) if read.street in street else ""
    holds_more = bool(read.postcode and read.postcode in street)
    holds_more |= bool(read.town) and (f", {read.town}" in street or rest.startswith(f" {read.town}"))
    return read._replace(
        text=shown,
        source=source,
        street=read.street if holds_more else street,
        town=town or read.town,
        region=region or read.region,
        postcode=postcode or read.postcode,
        country=country or read.country,
        start=-1,
        end=-1,
    )


def _written_out(fields: Fields, home: Sequence[str]) -> str:
    """The fields on one line, in their country's order."""
    street, town, region, postcode, country = fields
    if (postcode and postcode in street) or (not postcode and town and f", {town}" in street):
        return street
    if _UNSPACED.search(street):
        space = " " if "KR" in home or " " in street[:6] else ""
        wider = [part for part in (region, town) if part and part not in street]
        return f"{postcode} {space.join([*dict.fromkeys(wider), street])}".strip()
    is_continental = country in words("before_town") if country else not region and not street[0].isdigit()
    if is_continental and not postcode[:1].isalpha():
        return one_line(f"{street}, {postcode} {town}")
    return one_line(f"{street}, {town}, {region} {postcode}" if region else f"{street}, {town} {postcode}")


def located(address: Address, latitude: str, longitude: str) -> Address:
    """With these coordinates, if they are a point on the earth other than the 0, 0 of an unfilled form."""
    try:
        north, east = float(latitude.replace(",", ".")), float(longitude.replace(",", "."))
    except ValueError:
        return address
    is_point = abs(north) <= 90 and abs(east) <= 180 and north and east
    return address._replace(latitude=north, longitude=east) if is_point else address
