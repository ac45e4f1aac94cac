"""Which addresses may be fetched. Nothing here connects to anything."""

import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from httpx2 import URL, InvalidURL

from xval.core.citing.unavailable import Unavailable, UnavailableError

_PORTS = {"http": 80, "https": 443}
_NO_SCHEME = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?]|$)")
_INSIDE_NAMES = (".localhost", ".local", ".localdomain", ".internal", ".intranet", ".lan", ".corp", ".arpa")
_PUBLIC_IPV6 = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_USE = ip_network("192.0.0.0/24")  # older Pythons take most of it for public


def web_address(written: str, base: URL | None = None) -> URL:
    """The address to ask for, without a name, password or fragment. `base` is the page that gave it."""
    written = written.strip()
    try:
        url = (
            base.join(written)
            if base
            else URL(f"https://{written}" if _NO_SCHEME.match(written) else written)
        )
        if url.scheme in _PORTS and url.host and "%" not in url.host and 0 < port_of(url) < 65536:
            return url.copy_with(userinfo=b"", fragment=None)
    except (InvalidURL, ValueError):
        pass
    raise UnavailableError(Unavailable.NOT_WEB)


def host_of(url: URL) -> str:
    return url.raw_host.decode().lower().rstrip(".")


def port_of(url: URL) -> int:
    return _PORTS[url.scheme] if url.port is None else url.port


def is_allowed(url: URL, allowed_hosts: Iterable[str]) -> bool:
    """Whether an entry names the host: as `wiki.example`, `wiki.example:8080` or `*.example`."""
    host = host_of(url)
    bracketed = f"[{host}]" if ":" in host else host
    spellings = {host, url.host.lower(), bracketed, f"{bracketed}:{port_of(url)}"}
    entries = (entry.lower().rpartition("://")[2].rstrip("/.") for entry in allowed_hosts)
    return any(
        entry in spellings or (entry.startswith(("*.", ".")) and host.endswith(entry.lstrip("*")))
        for entry in entries
    )


def looks_private(host: str) -> bool:
    """Whether the name alone shows it, so that no resolver and no proxy needs to hear of it."""
    with suppress(ValueError):
        return not is_public(host)
    with suppress(OSError, ValueError):  # the old spellings, such as 0x7f.1 and 2130706433
        return not is_public(socket.inet_ntoa(socket.inet_aton(host)))
    return "." not in host or host.endswith(_INSIDE_NAMES)


def is_public(number: str) -> bool:
    """For an IP address. One that carries an IPv4 address is judged by that."""
    address = ip_address(number)
    if isinstance(address, IPv6Address):
        carried = IPv4Address(int(address) % 2**32) if address in _NAT64 else None
        address = carried or address.ipv4_mapped or address.sixtofour or address
    if isinstance(address, IPv6Address):
        return address in _PUBLIC_IPV6 and address.is_global
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_USE
