"""Who may call: the Host and Origin that a browser reports, and API keys."""

import hmac
import ipaddress
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

from starlette.requests import cookie_parser

from umbrage.serve.web.refusal import Refusal

SESSION_COOKIE = "umbrage_session"


class Access:
    def __init__(self, keys: Iterable[str], host: str, proxy_hosts: Iterable[str]) -> None:
        """With no keys, none is asked for."""
        # Only tokens are compared: they have one length, and a cookie does not hold the key itself.
        self._tokens = [_token(key) for key in keys]
        self._proxy_hosts = {host_name(name) for name in proxy_hosts}
        self._hosts = {"localhost", host.lower(), *self._proxy_hosts}

    @property
    def needs_key(self) -> bool:
        return bool(self._tokens)

    def check_site(self, headers: Mapping[str, str]) -> None:
        """Refuse what another site's page could make a browser send."""
        host = headers.get("host", "localhost")
        name = host_name(host)
        # Another site can point its own name at this server, but cannot be a bare address.
        if name not in self._hosts and not _is_address(name):
            raise Refusal(
                403,
                f"This server does not answer to the host '{name}'. "
                "If that name is yours, start the server with --allow-host and the name.",
            )
        origin = headers.get("origin")
        if origin is None or origin.partition("://")[2].lower() == host.lower():
            return
        if host_name(origin) not in self._proxy_hosts:
            raise Refusal(403, "Pages from other sites may not call this server.")

    def token(self, headers: Mapping[str, str], query: str) -> str | None:
        """The session token of the key that a request holds, if it holds a right one."""
        scheme, _, credentials = headers.get("authorization", "").partition(" ")
        keys = [
            credentials.strip() if scheme.lower() == "bearer" else None,
            headers.get("x-api-key"),
            headers.get("x-goog-api-key"),
            dict(parse_qsl(query)).get("key"),
        ]
        offered = [_token(key) for key in keys if key]
        if cookies := headers.get("cookie"):
            offered.append(cookie_parser(cookies).get(SESSION_COOKIE, ""))
        for candidate in offered:
            if any(hmac.compare_digest(candidate.encode(), own.encode()) for own in self._tokens):
                return candidate
        return None

    def admits(self, headers: Mapping[str, str], query: str) -> bool:
        return not self.needs_key or self.token(headers, query) is not None

    def root_url(self, headers: Mapping[str, str]) -> str:
        """This server as the client reaches it."""
        forwarded = headers.get("x-forwarded-host", "")
        host = forwarded if host_name(forwarded) in self._proxy_hosts else headers.get("host")
        scheme = "https" if headers.get("x-forwarded-proto") == "https" else "http"
        return f"{scheme}://{host or 'localhost'}/"


def missing_key() -> Refusal:
    return Refusal(
        401, "The API key is missing or wrong. Send it in the X-API-Key header, or as ?key=."
    )


@lru_cache(64)
def host_name(address: str) -> str:
    """The name in `name`, `name:port` or `scheme://name:port`, or "" if there is none."""
    try:
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


@lru_cache(64)
def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _token(key: str) -> str:
    return hmac.digest(key.encode(), b"umbrage session", "sha256").hex()
