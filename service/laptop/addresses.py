"""The address at which phones can reach this computer."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr

from service.laptop.preferences import Preferences
from service.settings import Settings

_VIRTUAL = re.compile(
    r"docker|veth|br-|bridge|virbr|virtual|vmware|vmnet|vbox|tun|tap|vpn|wg", re.I
)
_WIRELESS = re.compile(r"^wl|^en0$|wi-?fi|wireless|802\.11", re.I)


class Address(NamedTuple):
    ip: str
    adapter: str


def is_only_local(host: str) -> bool:
    """Says whether, to a phone, this would mean the phone itself."""
    with suppress(ValueError):
        return (address := ip_address(host)).is_loopback or address.is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def own_addresses() -> list[Address]:
    """Lists the laptop's addresses, the likeliest first."""
    found = [
        Address(one.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        if isinstance(one.ip, str) and not (is_only_local(one.ip) or one.ip.startswith("169.254."))
    ]
    return sorted(found, key=_unlikelihood)


def is_this_computer(ip: str) -> bool:
    return is_only_local(ip) or any(ip == own.ip for own in own_addresses())


def _unlikelihood(address: Address) -> tuple[bool, bool, bool]:
    virtual, wireless = (bool(kind.search(address.adapter)) for kind in (_VIRTUAL, _WIRELESS))
    return virtual, not wireless, not address.ip.startswith("192.168.")


def reachable_at(settings: Settings) -> list[Address]:
    """Lists the addresses, with the phones' own first. There are none while phones are shut out."""
    if settings.listens_on not in ("0.0.0.0", "::"):
        return [] if is_only_local(settings.listens_on) else [Address(settings.listens_on, "")]
    picked = Preferences.of(settings.data).address
    return sorted(own_addresses(), key=lambda address: address.ip != picked)


def for_phones(url: str, settings: Settings) -> str | None:
    """Gives the same page at an address that a phone can open, if there is one."""
    parts = urlsplit(url)
    if settings.public_url:
        public = urlsplit(settings.public_url)
        moved = parts._replace(scheme=public.scheme, netloc=public.netloc)
        return None if is_only_local(public.hostname or "") else moved.geturl()
    if not is_only_local(parts.hostname or ""):
        return url
    for address in reachable_at(settings):
        host = f"[{address.ip}]" if ":" in address.ip else address.ip
        return parts._replace(netloc=f"{host}:{parts.port}" if parts.port else host).geturl()
    return None
