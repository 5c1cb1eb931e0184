"""A file's bytes, unpacked if they are compressed."""

import gzip
import io
import os
import shutil
import stat
import sys
import tempfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from umbrage.errors import UmbrageError
from umbrage.tables import limits

Location = str | os.PathLike[str] | IO[bytes]
STANDARD_STREAM = "-"
_BLOCK = 1 << 16
_PROBED_BYTES = 1_000_000


class Source:
    def __init__(self, location: Location, name: str, stack: ExitStack) -> None:
        self._stack = stack
        self._file = _open(location, stack)
        self._start = self._file.tell() if self._file.seekable() else None
        self._size = _size(self._file)
        self.stream = self._file
        if codec := _codec(self._file.peek(4)):
            if self._start is not None:
                self._probe(_Unpacker(self._file, codec, name))
            self.stream = io.BufferedReader(_Unpacker(self._file, codec, name), _BLOCK)

    def share_read(self) -> float | None:
        """From 0 to 1, or None for a pipe."""
        return self._file.tell() / self._size if self._size else None

    def seekable(self) -> IO[bytes]:
        """For formats whose index is at the end."""
        if self.stream is self._file and self._start == 0:
            return self._file
        copy = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(self.stream, copy)
        copy.seek(0)
        return copy

    def _probe(self, unpacker: "_Unpacker") -> None:
        """Meet a decompression bomb now, not after hours of scoring its rows."""
        # Other damage is reported when the rows before it have been read.
        with suppress(_BrokenError):
            while unpacker.packed.count < _PROBED_BYTES and unpacker.read(_BLOCK):
                pass
        self._file.seek(self._start or 0)


class _BrokenError(UmbrageError):
    pass


class _Counted(io.RawIOBase):
    def __init__(self, file: io.BufferedReader) -> None:
        self._file = file
        self.count = 0

    def readinto(self, buffer: Any) -> int:
        size = self._file.readinto1(buffer)
        self.count += size
        return size


_Codec = Callable[[Any], tuple[Any, type[Exception]]]


class _Unpacker(io.RawIOBase):
    def __init__(self, file: io.BufferedReader, codec: _Codec, name: str) -> None:
        self.packed = _Counted(file)
        self._stream, self._codec_error = codec(self.packed)
        self._name = name
        self._count = 0
        self._line = 1

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            block = self._stream.read1(len(buffer))
        except (EOFError, gzip.BadGzipFile, self._codec_error) as error:
            raise _BrokenError(
                f"{self._name}, line {self._line}: the compressed data is damaged or cut short.\n"
                "Download or export it again."
            ) from error
        self._count += len(block)
        self._line += block.count(b"\n")
        if self._count > max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * self.packed.count):
            raise UmbrageError(
                f"{self._name}, line {self._line}: the file unpacks to over "
                f"{limits.UNPACKED_RATIO} times its size, which is the limit.\n"
                "If you trust it, decompress it first."
            )
        buffer[: len(block)] = block
        return len(block)


def _codec(start: bytes) -> _Codec | None:
    if start.startswith(b"\x1f\x8b"):
        return lambda file: (gzip.GzipFile(fileobj=file, mode="rb"), zlib.error)
    # The second is a skippable frame, which pzstd writes first.
    return _zstd if start.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")) else None


def _zstd(file: Any) -> tuple[Any, type[Exception]]:
    import pyzstd

    # Reddit's dumps are packed with a window of 2 GB.
    options: Any = {pyzstd.DParameter.windowLogMax: 31}
    return pyzstd.ZstdFile(file, level_or_option=options), pyzstd.ZstdError


def _open(location: Location, stack: ExitStack) -> io.BufferedReader:
    if not isinstance(location, str | os.PathLike):
        borrowed: Any = location
    elif os.fspath(location) == STANDARD_STREAM:
        borrowed = sys.stdin.buffer
    elif Path(location).is_dir():
        raise UmbrageError(f"{location} is a folder.\nName a file in it.")
    elif not Path(location).exists():
        raise UmbrageError(f"{location} does not exist.\nCheck its name and folder.")
    else:
        return stack.enter_context(Path(location).open("rb"))
    if isinstance(borrowed, io.BufferedReader):
        return borrowed
    buffered = io.BufferedReader(borrowed)
    stack.callback(buffered.detach)
    return buffered


def _size(file: io.BufferedReader) -> int | None:
    try:
        status = os.fstat(file.fileno())
    except io.UnsupportedOperation:
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else None
