"""A limit on the size of a request's headers, which httptools lacks."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from umbrage.serve import limits


class BoundedProtocol(HttpToolsProtocol):
    _header_bytes: int | None = None
    """None except between a request's first byte and the end of its headers."""

    def data_received(self, data: bytes) -> None:
        if self._header_bytes is not None:
            self._header_bytes += len(data)
        super().data_received(data)
        if (self._header_bytes or 0) > limits.HEADER_BYTES and not self.transport.is_closing():
            self.send_400_response("The headers are too large.")

    def on_message_begin(self) -> None:
        self._header_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()
