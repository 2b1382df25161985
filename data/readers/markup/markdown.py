"""Markdown, by way of the HTML that it stands for."""

import re
from dataclasses import replace

from quasiphrase.data.document import Document
from quasiphrase.data.readers.markup.html import read_html

_FRONT_MATTER = re.compile(r"\s*--- *\n((?:\w[\w-]*:.*\n)(?:.*\n)*?)(?:---|\.\.\.) *\n")


def read_markdown(text: str, path: str) -> Document:
    """Read a file, keeping its line numbers, and the author, title and date of its YAML header."""
    from markdown_it import MarkdownIt

    header = _FRONT_MATTER.match(text)
    if header:
        text = "\n" * header[0].count("\n") + text[header.end() :]
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    # Indented text is more often verse or a paragraph than code.
    parser.disable("code")
    # A footnote would otherwise be taken for the definition of a link, and vanish.
    tokens = parser.parse(re.sub(r"^\[\^", r"\\[^", text, flags=re.MULTILINE))
    for token in tokens:
        if token.nesting == 1 and token.map:
            token.attrSet("data-line", token.map[0] + 1)
    document = read_html(parser.renderer.render(tokens, parser.options, {}), path)
    fields = header[1] if header else ""
    return replace(
        document,
        format="markdown",
        author=_field(fields, "authors?"),
        title=_field(fields, "title"),
        date=_field(fields, "date"),
    )


def _field(fields: str, name: str) -> str | None:
    match = re.search(rf"^{name}:\s*(?:- )?([^:\n]*|[\"'].*|(?<= ).*)$", fields, re.M | re.I)
    return (match[1].strip(" \"'[]") or None) if match else None
