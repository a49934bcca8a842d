"""What sort of service a page says that it is."""

from typing import TYPE_CHECKING

from webfunc.features.known_sites import known_chain

if TYPE_CHECKING:
    from webfunc.features.evidence import Evidence


def find_category(evidence: "Evidence") -> str | None:
    chain = known_chain(evidence.final_url)
    return str(chain.category) if chain and chain.category else None
