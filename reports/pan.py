"""PAN's text alignment task: its list of pairs, and its XML file of detections."""

from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import NamedTuple
from xml.etree import ElementTree

from quasiphrase.data.document import Span
from quasiphrase.data.readers.content import read_text
from quasiphrase.errors import InputError


class DocumentPair(NamedTuple):
    """Two file names, as the list gives them."""

    suspect: str
    source: str

    @property
    def file_name(self) -> str:
        """The name of the pair's XML file."""
        return f"{PurePath(self.suspect).stem}-{PurePath(self.source).stem}.xml"


def read_pairs(path: Path) -> list[DocumentPair]:
    """Read lines of two file names, the suspect's first. A tab lets names hold spaces."""
    pairs: dict[str, DocumentPair] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        names = [name.strip() for name in line.split("\t" if "\t" in line.strip() else None)]
        names = [name for name in names if name]
        if not names:
            continue
        if len(names) != len(DocumentPair._fields):
            raise InputError("expected a suspect file's name, then a source's.", path, number)
        pair = DocumentPair(*names)
        if pairs.setdefault(pair.file_name, pair) != pair:
            raise InputError(f"an earlier pair is also written to {pair.file_name}.", path, number)
    if not pairs:
        raise InputError("lists no pairs.", path)
    return list(pairs.values())


def write_detections(folder: Path, pair: DocumentPair, spans: Iterable[tuple[Span, Span]]) -> None:
    """Write one pair's file, from the (suspect, source) spans of its passages."""
    document = ElementTree.Element("document", reference=pair.suspect)
    for (start, end), (source_start, source_end) in spans:
        ElementTree.SubElement(
            document,
            "feature",
            name="detected-plagiarism",
            this_offset=str(start),
            this_length=str(end - start),
            source_reference=pair.source,
            source_offset=str(source_start),
            source_length=str(source_end - source_start),
        )
    ElementTree.indent(document)
    content = ElementTree.tostring(document, encoding="utf-8", xml_declaration=True)
    (folder / pair.file_name).write_bytes(content + b"\n")
