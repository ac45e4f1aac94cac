"""Fetching is safe, and a snapshot reads like an upload. Nothing here reaches past the test's own servers."""

import asyncio
import datetime
import gzip
import json
import select
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address
from urllib.parse import parse_qs, urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from hypothesis import given
from hypothesis import strategies as st

from tests.sample_files import pdf_bytes
from tests.support import TRUE
from tests.web import HTML, Site, article, page, site_fixture  # noqa: F401
from xval.core import limits
from xval.core.citing.unavailable import Unavailable, UnavailableError
from xval.fetching.addresses import host_of, is_allowed, is_public, looks_private, web_address
from xval.fetching.download import AT_ONCE_FOR_A_HOST
from xval.workflows.fetching.snapshots import fetch, fetch_all

TEXT = {"Content-Type": "text/plain"}


def outcome(address, **options):
    return fetch_all([address], **options)[address]


@pytest.fixture(autouse=True)
def looked_up(monkeypatch):
    """No resolver is asked: news.example is the test's own server, and other names do not exist."""
    names, real = [], socket.getaddrinfo

    def getaddrinfo(host, *arguments, **options):
        names.append(host)
        if host not in ("127.0.0.1", "news.example"):
            raise socket.gaierror("no such name")
        return real("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


PRIVATE = (
    "127.0.0.1 127.1 0 0.0.0.0 2130706433 0x7f.1 0177.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.9 100.64.0.1 "
    "192.0.0.99 224.0.0.1 ::1 :: fe80::1 fe80::1%eth0 fc00::1 fec0::1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1 "
    "2002:7f00:1:: ff02::1 localhost app.localhost printer.local wiki db.internal"
)


@pytest.mark.parametrize("host", PRIVATE.split())
def test_private_addresses_are_known_in_any_spelling(host):
    assert looks_private(host)


def test_public_addresses_are_not_taken_for_private_ones():
    hosts = ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822", "news.example", "10.news.example"]
    assert not any(map(looks_private, hosts))


@given(st.integers(0, 2**32 - 1))
def test_an_address_is_judged_alike_however_it_is_written(number):
    plain = str(IPv4Address(number))
    spellings = [str(number), hex(number), f"::ffff:{plain}", f"64:ff9b::{plain}"]
    assert {looks_private(host) for host in spellings} == {not is_public(plain)}


@pytest.mark.parametrize(
    "address", ["file:///notes.txt", "ftp://a.example/x", "data:,x", "http://", "http://[x", "a b"]
)
def test_only_web_addresses_are_taken(address):
    with pytest.raises(UnavailableError, match="Only http and https"):
        web_address(address)


def test_the_host_is_the_one_that_would_be_called():
    written = ["http://news.example@LOCALHOST./x", "www.한국.example/기사", "http://[::1]:81/"]
    assert [host_of(web_address(text)) for text in written] == [
        "localhost",
        "www.xn--3e0b707e.example",
        "::1",
    ]


def test_an_allowed_host_is_named_whole():
    entries = ["Wiki.example", "docs.example:8080", "*.office.example"]
    allowed = ["wiki.example:9/a", "docs.example:8080", "a.office.example"]
    others = ["my-wiki.example", "wiki.example.other.example", "docs.example", "backoffice.example"]
    assert [
        host for host in allowed + others if is_allowed(web_address(f"http://{host}"), entries)
    ] == allowed


def test_a_private_address_is_not_asked_unless_it_is_named(site, monkeypatch, looked_up):
    site.serve("/a", TRUE, headers=TEXT)
    others = [f"http://{host}:{site.port}/a" for host in ("localhost", "2130706433", "news.example")]
    moved = [site.redirect(f"/to/{n}", address) for n, address in enumerate(others)]
    moved.append(site.serve("/refresh", f'<meta http-equiv="refresh" content="0; url={others[0]}">'))
    assert set(fetch_all(others + moved).values()) == {Unavailable.PRIVATE_ADDRESS}
    assert outcome(site.redirect("/file", "file:///notes.txt")) == Unavailable.NOT_WEB
    monkeypatch.delenv("XVAL_FETCH_ALLOWED_HOSTS")
    assert outcome(f"{site.url}/a") == Unavailable.PRIVATE_ADDRESS
    assert "/a" not in site.paths and "localhost" not in looked_up


def test_a_name_is_looked_up_once_so_it_cannot_change_its_answer(site, monkeypatch, looked_up):
    monkeypatch.setenv("XVAL_FETCH_ALLOWED_HOSTS", "news.example")
    site.serve("/a", TRUE, headers=TEXT)
    assert fetch(f"http://news.example:{site.port}/a").text == TRUE
    assert (
        looked_up.count("news.example") == 1 and site.asked[0].headers["host"] == f"news.example:{site.port}"
    )
    assert outcome("http://gone.example/a") == Unavailable.UNREACHABLE


def test_no_cookie_credential_or_referrer_is_sent(site, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login editor password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    site.redirect("/a", f"http://editor:secret@127.0.0.1:{site.port}/b", **{"Set-Cookie": "seen=1"})
    site.serve("/b", TRUE, headers=TEXT)
    assert fetch(f"http://editor:secret@127.0.0.1:{site.port}/a#part").text == TRUE
    assert site.paths == ["/a", "/b"]
    assert {name for asked in site.asked for name in asked.headers} == {
        "host",
        "user-agent",
        "accept",
        "accept-encoding",
    }


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_reply_that_trickles_without_end_is_given_up(site, monkeypatch, opening):
    def trickle(request):
        request.wfile.write(opening)
        while not select.select([request.connection], [], [], 0.02)[0]:  # until the fetcher hangs up
            request.wfile.write(b"x")

    monkeypatch.setenv("XVAL_FETCH_SECONDS", "0.3")
    assert outcome(site.serve("/slow", trickle)) == Unavailable.TIMED_OUT


def test_the_size_limit_holds_as_stated_as_sent_and_as_unpacked(site, monkeypatch):
    def endless(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while True:
            request.wfile.write(b"word " * 1000)

    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    packed = {"Content-Encoding": "gzip", **TEXT}
    large = [
        site.serve("/stated", b"", headers={"Content-Length": 100_001}),
        site.serve("/endless", endless),
        site.serve("/packed", gzip.compress(b"word " * 100_000), headers=packed),
    ]
    assert set(fetch_all(large).values()) == {Unavailable.TOO_LARGE}
    assert fetch(site.serve("/small", gzip.compress(TRUE.encode()), headers=packed)).text == TRUE


def test_a_page_that_breaks_off_is_no_source(site):
    cut = site.serve("/cut", TRUE, headers={"Content-Length": 500, **TEXT})
    assert outcome(cut) == Unavailable.SITE_ERROR


def test_several_are_fetched_at_once_up_to_the_cap_for_a_host(site):
    together, lock, at_once, reported = threading.Barrier(AT_ONCE_FOR_A_HOST), threading.Lock(), [0], []

    def counted(_):
        with lock:
            at_once.append(at_once[-1] + 1)
        together.wait(20)
        with lock:
            at_once.append(at_once[-1] - 1)
        return 410, TEXT, b""

    addresses = [site.serve(f"/{number}", counted) for number in range(3 * AT_ONCE_FOR_A_HOST)]
    assert fetch_all(addresses, reported.append) == dict.fromkeys(addresses, Unavailable.DEAD_LINK)
    assert max(at_once) == AT_ONCE_FOR_A_HOST and str(reported[-1]) == "18 of 18 addresses fetched"


@pytest.fixture
def secure(tmp_path):
    """An https site for news.example, and the file with the certificate that it shows."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=news.example")
    dates = datetime.datetime(2020, 1, 1), datetime.datetime(2120, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("news.example")]), False)
    pem, file = serialization.Encoding.PEM, tmp_path / "office.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    server = Site(context)
    server.serve("/a", TRUE, headers=TEXT)
    yield server, file
    server.close()


def test_a_certificate_must_be_trusted_and_be_the_sites_own(site, secure, monkeypatch):
    (server, certificate), named = secure, f"https://news.example:{secure[0].port}/a"
    monkeypatch.setenv("XVAL_FETCH_ALLOWED_HOSTS", "news.example, 127.0.0.1")
    assert outcome(named) == Unavailable.CERTIFICATE
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert fetch(named).text == TRUE
    assert outcome(f"{server.url}/a") == Unavailable.CERTIFICATE


def test_an_offices_proxy_is_used_and_the_guard_still_holds(site, secure, monkeypatch):
    server, certificate = secure

    def tunnel(request):
        with socket.create_connection(("127.0.0.1", server.port)) as onward:
            request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {request.connection: onward, onward: request.connection}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    site.serve("http://outside.example/a", TRUE, headers=TEXT)
    site.serve("news.example:443", tunnel)
    monkeypatch.setenv("HTTP_PROXY", f"office:word@127.0.0.1:{site.port}")
    monkeypatch.setenv("HTTPS_PROXY", site.url)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.delenv("XVAL_FETCH_ALLOWED_HOSTS")
    assert fetch("http://outside.example/a").text == TRUE and "proxy-authorization" in site.asked[0].headers
    refused = ["https://news.example/a", f"http://localhost:{site.port}/a", f"{site.url}/a"]
    assert set(fetch_all(refused).values()) == {Unavailable.PRIVATE_ADDRESS} and len(site.asked) == 1
    assert outcome("https://outside.example/a") == Unavailable.PROXY

    monkeypatch.setenv("XVAL_FETCH_ALLOWED_HOSTS", "news.example")
    assert fetch("https://news.example/a").text == TRUE and site.paths[-1] == "news.example:443"
    monkeypatch.setenv("NO_PROXY", "other.example,news.example")
    assert fetch(f"https://news.example:{server.port}/a").text == TRUE and len(site.asked) == 3


def test_a_snapshot_is_dated_and_read_by_its_content(site):
    korean, canonical = (
        "항구 다리는 1998년에 개통되었다.",
        '<link rel="canonical" href="https://news.example/b">',
    )
    declared = {"Content-Type": "text/html; charset=EUC-KR"}
    expected = {
        site.serve("/story.pdf", page(f"<p>{TRUE}</p>", head=canonical)): TRUE,
        site.redirect("/old", "/story.pdf"): TRUE,
        site.serve("/script", "<script>location.replace('/story.pdf');</script>"): TRUE,
        site.serve("/framed", "<html><title>Blog</title><iframe src='/story.pdf'></iframe>"): TRUE,
        site.serve("/download.php", pdf_bytes([TRUE])): TRUE,
        site.serve("/korean", f"<p>{korean}</p>".encode("cp949"), headers=declared): korean,
        site.serve(
            "/default", f"<p>{korean}</p>", headers={"Content-Type": "text/html; charset=iso-8859-1"}
        ): korean,
        site.serve("/table", "Year;Buses\n1998;450\n", headers={"Content-Type": "text/csv"}): "1998 | 450",
    }
    for address, source in fetch_all(expected).items():
        assert expected[address] in source.text and "<p>" not in source.text
        assert source.url == address and datetime.datetime.fromisoformat(source.fetched_at).tzinfo


def test_it_works_where_an_event_loop_runs_as_in_a_notebook(site):
    async def in_a_notebook():
        return fetch(site.serve("/a", TRUE, headers=TEXT))

    assert in_a_thread(lambda: asyncio.run(in_a_notebook())).text == TRUE


def in_a_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def test_each_kind_of_refusal_is_named(site):
    site.serve("/", article(TRUE))
    site.serve("/news/", article(TRUE))
    site.serve("/account/login", page("<p>Welcome back.</p>"))
    expected = {
        f"{site.url}/gone": Unavailable.DEAD_LINK,
        site.redirect("/2019/story", "/?from=404"): Unavailable.DEAD_LINK,
        site.redirect("/news/2019/story", "/news/"): Unavailable.DEAD_LINK,
        site.serve("/plain", "Not found", headers=TEXT): Unavailable.DEAD_LINK,
        site.redirect("/members/story", "/account/login?next=1"): Unavailable.SIGN_IN,
        site.serve("/401", b"", 401): Unavailable.SIGN_IN,
        site.serve("/403", b"Forbidden", 403): Unavailable.BOT_CHECK,
        site.serve("/paid", page("<p>Subscribe to continue reading.</p>"), 403): Unavailable.PAYWALL,
        site.serve("/503", "<title>Just a moment...</title>", 503): Unavailable.BOT_CHECK,
        site.serve("/500", article(TRUE), 500): Unavailable.SITE_ERROR,
        site.redirect("/loop", "/loop"): Unavailable.REDIRECT_LOOP,
        site.serve("/empty", b""): Unavailable.UNREADABLE,
    }
    assert fetch_all(expected) == expected
    assert TRUE in fetch(site.redirect("/index.html", "/")).text


def test_an_archived_copy_is_marked_and_judged_like_a_page(site, monkeypatch):
    def available(request):
        address = parse_qs(urlsplit(request.path).query)["url"][0]
        closest = {"timestamp": "20190304050607", "url": f"{site.url}/web/20190304050607/{address}"}
        return (
            200,
            HTML,
            json.dumps({"archived_snapshots": {} if "never" in address else {"closest": closest}}).encode(),
        )

    monkeypatch.setenv("XVAL_ARCHIVE_URL", site.url)
    site.serve("/wayback/available", available)
    site.serve("/web/20190304050607id_/http://gone.example/a?b=1&c=2", article(TRUE))
    site.serve("/web/20190304050607id_/http://gone.example/paid", article("Subscribe to continue reading."))
    copy = outcome("http://gone.example/a?b=1&c=2", archived=True)
    assert TRUE in copy.text
    assert (copy.url, copy.archived_at) == ("http://gone.example/a?b=1&c=2", "2019-03-04T05:06:07+00:00")
    assert outcome("http://gone.example/paid", archived=True) == Unavailable.PAYWALL
    assert outcome("http://gone.example/never", archived=True) == Unavailable.NOT_ARCHIVED
