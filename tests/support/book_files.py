"""Small books in each format, and a short way to read them."""

import io
import zipfile

from quasiphrase.parsers.sentences.corpus import ReadOptions, corpus_from_text, read_corpus


def units(text, **options):
    """Return the analysed form of each sentence of a plain text."""
    return cleans(corpus_from_text(text, "text", ReadOptions(**options)))


def cleans(corpus):
    return [sentence.clean for sentence in corpus.sentences]


def save(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, name, content, **options):
    """Save a file and read it, checking that its offsets hold."""
    corpus = read_corpus([save(folder, name, content)], ReadOptions(**options))
    texts = {document.name: document.text for document in corpus.documents}
    assert all(texts[s.document][s.start : s.end] == s.text for s in corpus.sentences)
    return corpus


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def epub(pages, metadata="", extra=None):
    """Return a book whose pages are stored in the reverse of their reading order."""
    numbers = range(len(pages))
    items = "".join(
        f'<item id="p{n}" href="text/p%20{n}.xhtml" media-type="application/xhtml+xml"/>'
        for n in reversed(numbers)
    )
    spine = "".join(f'<itemref idref="p{n}"/>' for n in numbers)
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="b/c.opf"/></container>',
            "b/c.opf": '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="dc">'
            f"<metadata>{metadata}</metadata><manifest>{items}</manifest>"
            f"<spine>{spine}</spine></package>",
            **{
                f"b/text/p {n}.xhtml": f"<html><head><title/></head><body>{pages[n]}</body></html>"
                for n in reversed(numbers)
            },
            **(extra or {}),
        }
    )


def tei(body, header="", doctype=""):
    return (
        f'<?xml version="1.0"?>{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0">'
        f"<teiHeader>{header}</teiHeader><text>{body}</text></TEI>"
    )


def pdf(pages, info=""):
    """Return a PDF. A page is None for a scan, or a list of lines.

    A line is a string, (size, string), or (size, string, x, distance from the top).
    """
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", "", f"<< {info} >>"]
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    kids = []
    for page in pages:
        stream = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI" if page is None else _pdf_lines(page)
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects)} 0 R"
            f" /Resources << /Font << /F {font} >> >> >>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    body, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{body}xref\n0 {size}\n0000000000 65535 f \n{places}trailer\n"
        f"<< /Size {size} /Root 1 0 R /Info 3 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    ).encode("cp1252")


def _pdf_lines(lines):
    sized = [line if isinstance(line, tuple) else (11, line) for line in lines]
    placed = [(*line, 72, 16 * row)[:4] for row, line in enumerate(sized)]
    return "\n".join(
        f"BT /F {size} Tf {x} {720 - down} Td ({text}) Tj ET" for size, text, x, down in placed
    )
