"""Limits that uvicorn lacks: on the size of headers, and on a pause before or in a request."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from umbrage.serve import limits


class BoundedProtocol(HttpToolsProtocol):
    _within_request = False
    _header_bytes = 0
    """Bytes since the request began or its body last grew, so that trailers count too."""
    _silence: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # uvicorn starts this timer only after a first answer.
        self.timeout_keep_alive_task = self.loop.call_later(
            self.timeout_keep_alive, self.timeout_keep_alive_handler
        )

    def data_received(self, data: bytes) -> None:
        if self._silence:
            self._silence.cancel()
        self._header_bytes += len(data)
        super().data_received(data)
        if not self._within_request or self.transport.is_closing():
            return
        if self._header_bytes > limits.HEADER_BYTES:
            self.send_400_response("The headers are too large.")
        else:
            self._silence = self.loop.call_later(limits.SILENT_SECONDS, self.transport.close)

    def on_message_begin(self) -> None:
        self._within_request, self._header_bytes = True, 0
        super().on_message_begin()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._within_request = False
        super().on_message_complete()
