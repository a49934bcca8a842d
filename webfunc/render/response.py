"""An HTTP response, and the seam behind which recorded ones stand in for the web."""

import zlib
from typing import NamedTuple, Protocol


class Response(NamedTuple):
    status: int
    headers: dict[str, str]  # lower-case names
    body: bytes  # unpacked

    @property
    def redirect(self) -> str | None:
        return self.headers.get("location") if self.status in (301, 302, 303, 307, 308) else None


class Recording(Protocol):
    def lookup(self, url: str) -> Response | None: ...


def gunzip(content: bytes, most: int) -> bytes:
    return zlib.decompressobj(wbits=47).decompress(content, most)
