"""Which LLM is asked, where, and at what price."""

import ipaddress
import re
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from twothumbs.core.settings import Settings

# No user, password or query, which could hold a secret or be read in two ways.
_ADDRESS = re.compile(
    r"https?://(\[[0-9a-f:.]+\]|[a-z0-9_.-]+)(:\d{1,5})?(/[\w./~%:-]*)?", re.A | re.I
)


class Price(Settings):
    """For a million tokens, in any one currency."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class Server(Settings):
    model: str = Field(min_length=1)
    base_url: str
    price: Price | None = None
    temperature: float = Field(default=0, ge=0, le=2)
    max_tokens: int = Field(default=32, ge=1, le=1_000_000)
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high"] | None = None
    concurrency: int = Field(default=8, ge=1, le=256)
    timeout: float = Field(default=120, gt=0, le=3_600)
    retries: int = Field(default=4, ge=0, le=20)

    @field_validator("base_url")
    @classmethod
    def _is_a_plain_address(cls, address: str) -> str:
        if not _ADDRESS.fullmatch(address) or urlsplit(address).port == 0:
            raise ValueError(
                'give an address such as "http://127.0.0.1:8000/v1", with no key in it'
            )
        return address.rstrip("/")

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    @property
    def is_here(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def is_private(self) -> bool:
        """Whether nobody on the way can read what is sent."""
        return self.is_here or urlsplit(self.base_url).scheme == "https"

    def is_named_by(self, allowed: str) -> bool:
        """A host alone allows any port.

        >>> server = Server(model="m", base_url="http://Localhost:80/v1")
        >>> list(map(server.is_named_by, ["localhost", "localhost:80", "localhost:81", "local"]))
        [True, True, False, False]
        """
        return allowed.lower() in (
            self.host,
            f"[{self.host}]",
            urlsplit(self.base_url).netloc.lower(),
        )

    @property
    def maker(self) -> list[object]:
        """All that a reply depends on, but its prompt."""
        return [self.base_url, self.model, self.temperature, self.max_tokens, self.reasoning_effort]

    def money(self, input_tokens: float, output_tokens: float) -> float | None:
        if not (price := self.price):
            return None
        return (price.input * input_tokens + price.output * output_tokens) / 1e6
