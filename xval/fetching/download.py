"""The one function through which all that is fetched passes.

It speaks to httpx's transport and not to its client, so there is no cookie jar, no .netrc and no redirect
that it has not checked. It is asynchronous inside, since only that can end a reply that trickles.
"""

import asyncio
import os
import socket
import ssl
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakValueDictionary

import httpx2
from httpx2 import URL

from xval.core import limits
from xval.core.citing.unavailable import Unavailable, UnavailableError
from xval.core.errors import SetupError
from xval.fetching.addresses import host_of, is_allowed, is_public, looks_private, port_of, web_address
from xval.settings import FetchSettings

AT_ONCE_FOR_A_HOST = 6  # as in browsers
_REDIRECTS = 10
_WAIT_FOR_A_TURN = 4  # times the time limit
_CONNECT_SECONDS = 5  # before the host's next IP address is tried
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; xval)",
    "Accept": "text/html,application/xhtml+xml,application/pdf,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}

_turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
_turns_lock = threading.Lock()


@dataclass(frozen=True)
class Download:
    url: URL  # after the redirects
    status: int
    headers: httpx2.Headers
    charset: str | None
    body: bytes = field(repr=False)

    @property
    def content_type(self) -> str:
        return str(self.headers.get("content-type", "")).partition(";")[0].strip().lower()


@dataclass
class Allowance:
    """The time for one address, with its redirects. Waiting for a turn at a host has a limit of its own."""

    seconds: float
    last_turn: float

    @classmethod
    def from_now(cls, settings: FetchSettings) -> "Allowance":
        return cls(settings.fetch_seconds, time.monotonic() + settings.fetch_seconds * _WAIT_FOR_A_TURN)


def download(url: URL, settings: FetchSettings, allowance: Allowance) -> Download:
    """The site's answer, whatever its status. Raises `UnavailableError` where there is none.

    Call it on a thread that runs no event loop.
    """
    for _ in range(_REDIRECTS + 1):
        # Not `asyncio.run`, which would wait for a resolver that hangs.
        with _turn_at(host_of(url), allowance), closing(asyncio.new_event_loop()) as loop:
            try:
                answer = loop.run_until_complete(_answer_in_time(url, settings, allowance.seconds))
            finally:
                loop.run_until_complete(loop.shutdown_asyncgens())
        if not _redirects(answer.status, answer.headers):
            return answer
        url = web_address(answer.headers["location"], url)
    raise UnavailableError(Unavailable.REDIRECT_LOOP)


@contextmanager
def _turn_at(host: str, allowance: Allowance) -> Iterator[None]:
    with _turns_lock:
        turns = _turns.setdefault(host, threading.Semaphore(AT_ONCE_FOR_A_HOST))
    wait = allowance.last_turn - time.monotonic()
    if wait <= 0 or not turns.acquire(timeout=wait):
        raise UnavailableError(Unavailable.TIMED_OUT)
    started = time.monotonic()
    try:
        yield
    finally:
        turns.release()
        allowance.seconds -= time.monotonic() - started


async def _answer_in_time(url: URL, settings: FetchSettings, seconds: float) -> Download:
    proxy = _proxy_for(url)
    try:
        async with asyncio.timeout(seconds):
            numbers = await _checked_numbers(url, settings, bool(proxy))
            if proxy:
                return await _answer(url, url, proxy)  # an office's proxy goes by names
            for number in numbers[:-1]:
                with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                    return await _answer(url, url.copy_with(host=number), None, _CONNECT_SECONDS)
            return await _answer(url, url.copy_with(host=numbers[-1]), None)
    except (httpx2.RequestError, OSError, UnicodeError) as error:
        raise UnavailableError(_cause_of(error, bool(proxy))) from None


async def _checked_numbers(url: URL, settings: FetchSettings, by_proxy: bool) -> list[str]:
    """The host's IP addresses. It is looked up once, so the address that is checked is the one that is called."""
    host, allowed = host_of(url), is_allowed(url, settings.allowed_hosts)
    if not allowed and looks_private(host):
        raise UnavailableError(Unavailable.PRIVATE_ADDRESS)
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port_of(url), type=socket.SOCK_STREAM)
    except socket.gaierror:
        if by_proxy:
            return []  # in many offices only the proxy can look up outside names
        raise
    numbers = list(dict.fromkeys(str(address[0]) for *_, address in found))
    if not allowed and not all(map(is_public, numbers)):
        raise UnavailableError(Unavailable.PRIVATE_ADDRESS)
    return numbers


async def _answer(url: URL, to: URL, proxy: str | None, connect_seconds: float | None = None) -> Download:
    named = {} if proxy else {"sni_hostname": host_of(url)}
    request = httpx2.Request(
        "GET",
        to,
        headers={"Host": url.netloc.decode(), **_HEADERS},
        extensions={"timeout": {"connect": connect_seconds}, **named},
    )
    async with _transport(proxy) as transport:
        response = await transport.handle_async_request(request)
        body = b"" if _redirects(response.status_code, response.headers) else await _body(response)
    return Download(url, response.status_code, response.headers, response.charset_encoding, body)


async def _body(response: httpx2.Response) -> bytes:
    stated = response.headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > limits.FILE_BYTES:
        raise UnavailableError(Unavailable.TOO_LARGE)
    body = bytearray()
    async for unpacked in response.aiter_bytes():
        body += unpacked
        if max(len(body), response.num_bytes_downloaded) > limits.FILE_BYTES:
            raise UnavailableError(Unavailable.TOO_LARGE)
    return bytes(body)


def _redirects(status: int, headers: httpx2.Headers) -> bool:
    return status in (301, 302, 303, 307, 308) and "location" in headers


def _proxy_for(url: URL) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(f"{host_of(url)}:{port_of(url)}"):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _transport(proxy: str | None) -> httpx2.AsyncHTTPTransport:
    trusted = _trusted(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
    try:
        return httpx2.AsyncHTTPTransport(trusted, proxy=proxy)
    except (ValueError, ImportError, httpx2.InvalidURL):
        raise SetupError("The proxy in HTTP_PROXY or HTTPS_PROXY must be an http or https address.") from None


@lru_cache(maxsize=1)
def _trusted(*_variables: str | None) -> ssl.SSLContext:
    """The system's certificates, or those that the variables name. Loading them is slow."""
    try:
        return httpx2.create_ssl_context()
    except OSError:
        raise SetupError("The certificates that SSL_CERT_FILE names could not be read.") from None


def _cause_of(error: BaseException, by_proxy: bool) -> Unavailable:
    behind: BaseException | None = error
    while behind and not isinstance(behind, ssl.SSLCertVerificationError):
        behind = behind.__cause__ or behind.__context__
    if behind:
        return Unavailable.CERTIFICATE
    if isinstance(error, TimeoutError):
        return Unavailable.TIMED_OUT
    if isinstance(error, httpx2.ProxyError | httpx2.ConnectError) and by_proxy:
        return Unavailable.PROXY
    if isinstance(error, httpx2.ConnectError | OSError | UnicodeError):
        return Unavailable.UNREACHABLE
    return Unavailable.SITE_ERROR
