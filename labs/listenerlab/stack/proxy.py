"""A company's proxy. It must reach every download and build, and never a stack."""

import os
import re
from urllib.parse import SplitResult, urlsplit

from listenerlab.errors import BadInput

VARIABLES = tuple(
    spelling
    for kind in ("http", "https", "ftp", "all", "no")
    for spelling in (f"{kind}_proxy", f"{kind}_proxy".upper())
)
"""What Docker copies from `proxies` in its config.json into each container that it starts."""


def from_the_environment() -> dict[str, str]:
    """The reader's proxy variables, in both spellings, since apt reads only the lower case."""
    values = {name: _value(name) for name in VARIABLES}
    return {name: value for name, value in values.items() if value}


def address(url: str) -> SplitResult:
    """A proxy's URL, in which curl, pip and most people let the scheme be left out."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise BadInput(
        "A proxy's address cannot be read. It is not shown here, since it may hold a password.",
        "Write HTTPS_PROXY and HTTP_PROXY as http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, "
        "with signs in the password escaped, as in %23 for #.",
    )


def exceptions() -> list[str]:
    """The hosts and domains that are dialled directly."""
    return re.findall(r"[^,\s]+", _value("no_proxy"))


def _value(name: str) -> str:
    return os.environ.get(name.lower()) or os.environ.get(name.upper()) or ""
