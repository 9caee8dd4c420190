"""Who may use the server. It moves motors, and any site open in the user's browser can send it requests."""

import ipaddress
import re
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...support import atomic_write, config_folder
from ...support.files import read_text

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_TOKEN = re.compile(r"[A-Za-z0-9_-]{22,}")
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


@dataclass(frozen=True)
class Access:
    """The address to listen on, and the token that every request needs if other computers can reach it."""

    host: str
    token: str | None

    @classmethod
    def to(cls, host: str) -> "Access":
        return cls(host.lower(), None if _is_loopback(host.lower()) else secrets.token_urlsafe(16))

    @classmethod
    def lasting(cls, host: str) -> "Access":
        """With the token of the last time, so that a link outlives a restart. Only the user can read its file."""
        if not (fresh := cls.to(host)).token:
            return fresh
        path = config_folder() / "exhibition-token"
        if path.exists() and _TOKEN.fullmatch(kept := read_text(path, 1000).strip()):
            return cls(fresh.host, kept)
        with atomic_write(path) as file:
            Path(file.name).chmod(0o600)  # while it is still empty
            file.write(fresh.token.encode())
        return fresh

    def refusal(self, request: HTTPConnection) -> str | None:
        """Why this request is turned away, if it is."""
        headers = request.headers
        host = headers.get("host", "").lower()
        if not (parts := _HOST.fullmatch(host)) or not self._is_our_name(parts[1] or parts[2]):
            return "cubebot does not answer to this host name."
        # Browsers name the asking site in one header or the other. A link from elsewhere may still open the page.
        follows_link = request.scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
        foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not follows_link
        if foreign or headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return "cubebot takes no requests from other sites."
        given = request.query_params.get("token", "").encode()
        is_public = request.scope["path"].startswith("/static/")  # the same files as in the package
        if self.token and not is_public and not secrets.compare_digest(given, self.token.encode()):
            return "The link's token is missing or wrong. Each start of `cubebot ui` makes a new one."
        return None

    def _is_our_name(self, name: str) -> bool:
        """Another site can point its name at this computer, but cannot be a bare address or have our name."""
        if _is_loopback(name) or not self.token:
            return _is_loopback(name)
        own = socket.gethostname().lower()
        return _address(name) is not None or name in (self.host, own, f"{own.partition('.')[0]}.local")


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    return address.is_loopback if (address := _address(name)) else name == "localhost"


@dataclass(frozen=True)
class Guard:
    """Stands before every route, WebSockets too."""

    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self.access.refusal(HTTPConnection(scope))
        if refusal is None:
            await self.app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # before the handshake, so the client sees 403
        else:
            answer = PlainTextResponse(f"{refusal} Open the link that cubebot printed.", 403)
            await answer(scope, receive, send_with_headers)
