"""The record: one answer for one input."""

from typing import Any, Literal

import msgspec

Status = Literal[
    "ok", "blocked", "parked", "not_found", "empty", "not_html", "http_error",
    "timeout", "unreachable", "crashed", "refused", "invalid",
]  # fmt: skip
Basis = Literal["url", "page", "site"]
Orientation = Literal["horizontal", "vertical"]
PlatformType = Literal["social", "link_in_bio", "ordering", "booking", "directory", "maps", "marketplace"]


class Menu(msgspec.Struct, frozen=True):
    orientation: Orientation
    items: list[str]


class Platform(msgspec.Struct, frozen=True):
    name: str
    type: PlatformType


class Result(msgspec.Struct, frozen=True, kw_only=True):
    """What webfunc says about one target. The fields are those of a JSON Lines record."""

    input: str
    url: str | None = None
    site: str | None = None
    status: Status
    error: str | None = None
    error_code: str | None = None
    left_domain: bool = False
    rendered: bool = False
    basis: Basis | None = None
    function: str | None = None
    function_confidence: float | None = None
    kind: str | None = None
    kind_confidence: float | None = None
    platform: Platform | None = None
    category: str | None = None
    title: str | None = None
    language: str | None = None
    addresses: list[str] = []
    phones: list[str] = []
    menu: Menu | None = None
    reasons: list[str] = []
    name_match: float | None = None
    row: dict[str, str] | None = None

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = msgspec.to_builtins(self)
        return record
