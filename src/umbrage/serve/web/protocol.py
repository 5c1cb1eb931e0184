"""Limits that uvicorn lacks: on the size of headers, and on a pause within a request."""

import asyncio
from typing import Literal

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from umbrage.serve import limits


class BoundedProtocol(HttpToolsProtocol):
    _reading: Literal["headers", "body"] | None = None
    _header_bytes = 0
    _silence: asyncio.TimerHandle | None = None

    def data_received(self, data: bytes) -> None:
        if self._silence:
            self._silence.cancel()
        if self._reading == "headers":
            self._header_bytes += len(data)
        super().data_received(data)
        if self._reading is None or self.transport.is_closing():
            return
        if self._reading == "headers" and self._header_bytes > limits.HEADER_BYTES:
            self.send_400_response("The headers are too large.")
        else:
            self._silence = self.loop.call_later(limits.SILENT_SECONDS, self.transport.close)

    def on_message_begin(self) -> None:
        self._reading, self._header_bytes = "headers", 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._reading = "body"
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._reading = None
        super().on_message_complete()
