"""The most that a file may ask of the reader. docs/files.md states these."""

LINE_CHARACTERS = 16_000_000
NESTING = 100
COLUMNS = 16_384
# Real exports shrink about tenfold.
UNPACKED_BYTES = 256_000_000
UNPACKED_RATIO = 200
# A workbook's texts are all in one list, which has to be held in memory.
WORKBOOK_TEXT_BYTES = 256_000_000
