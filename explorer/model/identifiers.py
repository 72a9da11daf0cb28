"""Numbers and addresses that tell who is meant."""

from typing import Literal, NamedTuple

Scheme = Literal[
    "inn", "ogrn", "company_number", "ein", "cik", "lei", "uscc", "vat", "isin", "iban", "phone", "email", "address",
]  # fmt: skip

REGISTRATIONS: frozenset[str] = frozenset({"inn", "ogrn", "company_number", "ein", "cik", "lei", "uscc"})
"""A firm or a person has one number of each of these, and nobody else has it. Any other may be shared."""


class Identifier(NamedTuple):
    """A number has no spaces, a phone number is in E.164, and an address is in lower case."""

    scheme: Scheme
    value: str

    @property
    def canonical(self) -> str:
        """Registries print a company number with leading zeros, and people leave them out."""
        return self.value.lstrip("0") if self.scheme in ("company_number", "cik") else self.value


class Trait(NamedTuple):
    """What tells namesakes apart. A value may be a path, wider part first: "united states/texas"."""

    kind: Literal["born", "region", "legal_form", "trade", "kin"]
    """`trade` is «СК» in «АО СК „Вега“». `kin` marks a firm that the text relates to its own namesake."""
    value: str
