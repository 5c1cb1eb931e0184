"""Compression, limits, and files that are not what they say."""

import gzip

import pytest
import pyzstd

from umbrage import UmbrageError

LINES = b"".join(b'{"body": "comment number %d"}\n' % number for number in range(5000))


def test_zstd_with_a_long_window_and_several_frames(save, texts):
    packer = pyzstd.ZstdCompressor({pyzstd.CParameter.windowLog: 31})
    frame = packer.compress(LINES) + packer.flush()
    assert len(texts(save(frame * 2, "RC_2024-01.zst"))) == 10_000


@pytest.mark.parametrize("pack", [gzip.compress, pyzstd.compress])
def test_a_cut_archive_is_not_taken_for_a_whole_one(save, texts, pack):
    with pytest.raises(UmbrageError, match="damaged or cut short"):
        texts(save(pack(LINES)[:-20], "a.jsonl.gz"))


def test_a_decompression_bomb_is_refused_before_any_row(save, texts):
    bomb = pyzstd.compress(b"a short row\n" * 1_000_000) * 100
    with pytest.raises(UmbrageError, match=r"line \d+: the file unpacks to over 200 times"):
        texts(save(bomb, "a.txt.zst"))


@pytest.mark.parametrize(
    ("name", "start"), [("a.csv", "text\n"), ("a.jsonl", "{}\n"), ("a.json", '[\n"')]
)
def test_an_endless_row_is_refused(save, texts, name, start):
    with pytest.raises(UmbrageError, match="line 2: the row is longer than the limit"):
        texts(save(start + "a" * 17_000_000, name))


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.xls", b"\xd0\xcf\x11\xe0 and so on", "old or password-protected"),
        ("a.xlsx", b"PK\x03\x04 and no more", "cannot be read as an xlsx"),
        ("a.parquet", b"PAR1 and no more", "cannot be read as Parquet"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(save, texts, name, contents, cause):
    with pytest.raises(UmbrageError, match=cause):
        texts(save(contents, name))
