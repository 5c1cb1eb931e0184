"""Listen, serve, and stop cleanly."""

import gc
import ipaddress
import signal
import socket
import sys
from collections.abc import Sequence

import uvicorn

from umbrage.detect.language import guess_language
from umbrage.errors import UmbrageError
from umbrage.serve.app import build_app
from umbrage.serve.service import Service
from umbrage.serve.web.protocol import BoundedProtocol

_DRAIN_SECONDS = 60
# Longer than most proxies keep an idle connection, so that it is they who close it.
_KEEP_ALIVE_SECONDS = 75
_SWITCH_SECONDS = 0.001


def listen(host: str, port: int, keys: Sequence[str]) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not keys and not ipaddress.ip_address(address[0]).is_loopback:
            raise UmbrageError(
                f"Other machines could reach {host}, so the server needs an API key.\n"
                "Set UMBRAGE_API_KEY to a long random one, such as `openssl rand -hex 24` prints."
            )
        return socket.create_server(address, family=family, backlog=socket.SOMAXCONN)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise UmbrageError(
            f"Cannot listen on {host}, port {port}: {cause}.\nChoose another --host or --port."
        ) from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def prepare(service: Service) -> uvicorn.Server:
    config = uvicorn.Config(
        build_app(service),
        http=BoundedProtocol,
        ws="none",
        lifespan="off",
        # An access log would hold every ?key=.
        access_log=False,
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    # Loading it for the first strange comment would take longer than some callers wait.
    guess_language("")
    # Reading an upload is pure Python, and by default keeps the interpreter for 5 ms at a time.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Otherwise each full collection walks the model's tables, while every request waits.
    gc.freeze()
    # Having drained, uvicorn raises the signal again. Leave by way of the `with` blocks.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
    return uvicorn.Server(config)
