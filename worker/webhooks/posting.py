"""Posts one signed message, to a public address or to one that the operator has allowed."""

import socket
import ssl
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from http.client import HTTPConnection, HTTPException
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

import truststore
from standardwebhooks import Webhook
from werkzeug import Response

from events.refusals import Conflict

Networks = Sequence[IPv4Network | IPv6Network]

SECONDS = 20
_LONGEST_WAIT = 24 * 60 * 60
_TRANSLATED = IPv6Network("64:ff9b::/96")


class Answer(NamedTuple):
    outcome: int | str
    """Its status, or why there was none."""
    wait: float = 0
    """For how many seconds the receiver asks to be left alone."""


def is_allowed(address: IPv4Address | IPv6Address, also: Networks) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _TRANSLATED else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    public = address.is_global and not (address.is_multicast or address.is_reserved)
    return public or any(address in network for network in also)


def addresses_of(url: str, also: Networks) -> list[str]:
    """Raises Conflict if any is not allowed, and OSError if the name is not known."""
    found = socket.getaddrinfo(urlsplit(url).hostname, None, type=socket.SOCK_STREAM)
    addresses = [str(address[0]) for *_, address in found]
    if not all(is_allowed(ip_address(address), also) for address in addresses):
        raise Conflict(
            "This is a private or local address. Use a public one, "
            "or have whoever runs Tablelog list it in TABLELOG_WEBHOOK_NETWORKS."
        )
    return addresses


def post(url: str, secret: str, id: str, body: bytes, also: Networks) -> Answer:
    """Posts a signed body, and follows no redirect."""
    sent = datetime.now(UTC)
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Tablelog",
        "webhook-id": id,
        "webhook-timestamp": str(int(sent.timestamp())),
        "webhook-signature": Webhook(secret).sign(id, sent, body),
    }
    try:
        return _exchange(urlsplit(url), addresses_of(url, also), headers, body)
    except Conflict:
        return Answer("address not allowed")
    except ssl.SSLError:
        return Answer("bad certificate")
    except (OSError, HTTPException, UnicodeError):
        return Answer("no answer")


def _exchange(
    url: SplitResult, addresses: list[str], headers: dict[str, str], body: bytes
) -> Answer:
    """Connects to an address that was checked, because a second look-up could give another."""
    secure = url.scheme == "https"
    line = _connect(addresses, url.port or (443 if secure else 80))
    with closing(HTTPConnection(url.netloc)) as connection, closing(line.dup()) as handle:
        # A receiver that answers a byte at a time would never meet the socket's own timeout.
        (deadline := threading.Timer(SECONDS, _hang_up, [handle])).start()
        try:
            connection.sock = line
            if secure:
                # Python from python.org has no root certificates of its own on macOS.
                context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                connection.sock = context.wrap_socket(line, server_hostname=url.hostname)
            target = SplitResult("", "", url.path or "/", url.query, "").geturl()
            connection.request("POST", target, body, headers)
            with connection.getresponse() as answer:
                return Answer(answer.status, _seconds_asked(answer.getheader("Retry-After", "")))
        finally:
            deadline.cancel()


def _seconds_asked(retry_after: str) -> float:
    try:
        until = Response(headers={"Retry-After": retry_after}).retry_after
    except OverflowError:
        return _LONGEST_WAIT
    except ValueError:
        return 0
    return min((until - datetime.now(UTC)).total_seconds(), _LONGEST_WAIT) if until else 0


def _connect(addresses: list[str], port: int) -> socket.socket:
    for address in addresses[:-1][:2]:
        with suppress(OSError):
            return socket.create_connection((address, port), SECONDS)
    return socket.create_connection((addresses[-1], port), SECONDS)


def _hang_up(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
