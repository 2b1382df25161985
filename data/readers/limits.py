"""The sizes past which an input is refused. All are far above real use."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 512 * MEGABYTE
"""One file on disk."""
UNPACKED_BYTES = 512 * MEGABYTE
"""What a gzip, EPUB, DOCX or xlsx file unpacks to."""
XML_DEPTH = 500
"""Elements inside one another."""
SENTENCE_CHARACTERS = 250_000
"""Text without a sentence end, before it is divided."""
UNIT_CHARACTERS = 50_000
"""One unit of matching, such as a line or record that is not to be split."""
