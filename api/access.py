"""Who may read and write: keys, allowed hosts and allowed origins."""

import hmac
import re
from ipaddress import ip_address
from wsgiref.types import WSGIEnvironment

from pydantic import SecretStr
from werkzeug.exceptions import BadRequest, Forbidden, Unauthorized
from werkzeug.http import parse_cookie

from pers_graph.errors import BadInput
from pers_graph.settings import Settings

from .settings import HttpSettings

COOKIE = "pers_pass"
LOCAL_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
LOCAL_ORIGIN = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://[^/]+")
HOST_AND_PORT = re.compile(r"(?:\[(.*)\]|([^:/]*))(?::\d*)?")
PROXY_HEADERS = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_HOST", "HTTP_X_REAL_IP")
MAKE_A_KEY = "a long random string, such as `openssl rand -hex 24` prints"


def is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False


def _bare_name(host: str) -> str:
    """Without the port, or the brackets of an IPv6 address."""
    parts = HOST_AND_PORT.fullmatch(host)
    return (parts[1] or parts[2] or "" if parts else host).lower()


def _matches(given: str, key: str | None) -> bool:
    return key is not None and hmac.compare_digest(given.encode(), key.encode())


def _key(name: str, secret: SecretStr | None) -> str | None:
    key = secret.get_secret_value().strip() if secret else None
    if key is not None and not (key and key.isascii() and key.isprintable()):
        raise BadInput(f"{name} must be printable ASCII, to fit in a header. Use {MAKE_A_KEY}.")
    return key


def _bearer(environ: WSGIEnvironment) -> str:
    scheme, _, key = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


class Access:
    """Refuses to exist if others than this machine could read without a key."""

    def __init__(self, settings: Settings, http: HttpSettings, address: str = "127.0.0.1") -> None:
        self._read_key = _key("PERS_READ_KEY", settings.read_key)
        self._write_key = _key("PERS_WRITE_KEY", settings.write_key)
        self._hosts = LOCAL_NAMES | {_bare_name(host) for host in (address, *http.allowed_hosts)}
        self._origins = frozenset(origin.rstrip("/") for origin in http.cors_origins)
        if not all(map(ORIGIN.fullmatch, self._origins)):
            raise BadInput("PERS_CORS_ORIGINS takes origins such as https://app.example.com, with commas between.")
        if any("/" in host for host in self._hosts):
            raise BadInput("PERS_ALLOWED_HOSTS takes names such as pers.example.com, with commas between.")
        outside = [host or "every address" for host in self._hosts if not is_loopback(host)]
        outside += [origin for origin in self._origins if not LOCAL_ORIGIN.fullmatch(origin)]
        if outside and self._read_key is None:
            raise BadInput(
                f"Serving {min(outside)} opens the reviews to others than this machine, so reads need a key. "
                f"Set PERS_READ_KEY to {MAKE_A_KEY}."
            )
        if self._read_key is not None and self._read_key == self._write_key:
            raise BadInput("PERS_READ_KEY and PERS_WRITE_KEY are the same, so every reader could write. Change one.")
        # What a browser keeps in place of a key. It only reads, and lapses when that key or the read key changes.
        self._passes = {
            key: hmac.new(self._read_key.encode(), f"page {key}".encode(), "sha256").hexdigest()
            for key in (self._read_key, self._write_key)
            if key and self._read_key
        }

    @property
    def reads_need_key(self) -> bool:
        return self._read_key is not None

    def allows_origin(self, origin: str) -> bool:
        return origin in self._origins or "*" in self._origins or LOCAL_ORIGIN.fullmatch(origin) is not None

    def pass_for(self, key: str) -> str | None:
        return next((granted for known, granted in self._passes.items() if _matches(key, known)), None)

    def has_pass(self, environ: WSGIEnvironment) -> bool:
        cookie = parse_cookie(environ).get(COOKIE, "")
        return any(_matches(cookie, granted) for granted in self._passes.values())

    def check_host(self, environ: WSGIEnvironment) -> None:
        """A web page can point a name of its own at this machine, but cannot hide that name."""
        name = _bare_name(environ.get("HTTP_HOST", "localhost"))
        if name not in self._hosts and "*" not in self._hosts:
            raise BadRequest(f"The host {name!r} is not allowed. Add it to PERS_ALLOWED_HOSTS.")

    def check_read(self, environ: WSGIEnvironment) -> None:
        self.check_host(environ)
        if self._read_key is None:
            if not environ.keys().isdisjoint(PROXY_HEADERS):
                raise Forbidden("This request came through a proxy, so reads need a key. Start with PERS_READ_KEY set.")
        elif not (self.pass_for(_bearer(environ)) or self.has_pass(environ)):
            raise Unauthorized("Send the read key (PERS_READ_KEY) in the header `Authorization: Bearer KEY`.")

    def check_write(self, environ: WSGIEnvironment) -> None:
        self.check_host(environ)
        if self._write_key is None:
            raise Forbidden(f"Writes are off. Start the service with PERS_WRITE_KEY set to {MAKE_A_KEY}.")
        key = _bearer(environ)
        if _matches(key, self._read_key):
            raise Forbidden("The read key cannot write. Send the write key (PERS_WRITE_KEY).")
        if not _matches(key, self._write_key):
            raise Unauthorized("Send the write key (PERS_WRITE_KEY) in the header `Authorization: Bearer KEY`.")
