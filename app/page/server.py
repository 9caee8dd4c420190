"""Listening for the page, until Ctrl-C."""

import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from types import FrameType

import uvicorn
from starlette.applications import Starlette

from ...support import InputError
from .guard import Access

USUAL_PORT = 8327
_GET_ADDRESS = 0x8915  # Linux's SIOCGIFADDR


def listen(host: str, port: int | None) -> socket.socket:
    """Without a `port`, the usual one, or any if that is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError, ValueError, TypeError):
            return socket.create_server((host, USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, ValueError, TypeError) as error:  # the last two for a name that cannot be encoded
        raise InputError(
            f"Cannot listen: {error}. Give --host one of this computer's addresses, or 0.0.0.0 for all of them; "
            "--listen-port 0 picks a free port."
        ) from error


def links(access: Access, listener: socket.socket) -> list[str]:
    """Where the page is: first for other devices if they may come in, and last for this computer."""
    address, port = listener.getsockname()[:2]
    hosts = {"0.0.0.0": [*_own_addresses(), "localhost"], "::": [socket.gethostname(), "::1"]}.get(address)
    query = f"?token={access.token}" if access.token else ""
    return [f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}" for host in hosts or [access.host]]


def _own_addresses() -> list[str]:
    found: list[str] = []
    if sys.platform == "linux":  # where the computer's own name often stands for a loopback address
        import fcntl

        for _, interface in socket.if_nameindex():
            with suppress(OSError), socket.socket() as handle:
                answer = fcntl.ioctl(handle, _GET_ADDRESS, interface.encode().ljust(256, b"\0"))
                found.append(socket.inet_ntoa(answer[20:24]))
    else:
        with suppress(OSError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    return [address for address in found if not address.startswith("127.")]


class Server(uvicorn.Server):
    def __init__(self, app: Starlette) -> None:
        # No access log, which would hold the token; no proxy headers, which any client could forge.
        config = uvicorn.Config(
            app,
            ws="wsproto",
            ws_max_size=1024,
            ws_ping_timeout=None,  # while a table builds on a small computer, an answer can go unread for long
            log_level="error",
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._on_interrupt = app.state.on_interrupt

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """The robot hears of Ctrl-C first, not once the last request has ended."""
        self._on_interrupt(again=self.should_exit)
        super().handle_exit(sig, frame)


def open_browser(link: str) -> None:
    """With no screen, a text browser would take over the terminal, so none is opened."""
    if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()  # some return only when closed
