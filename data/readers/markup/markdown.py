"""Markdown, by way of the HTML that it stands for."""

import re
from dataclasses import replace

from lxml.html import defs

from quasiphrase.data.document import Document
from quasiphrase.data.readers import limits
from quasiphrase.data.readers.markup.html import UNSHOWN, read_html
from quasiphrase.errors import LimitError

_KEY = r"[\w-]+:(?: .*)?\n"
_FRONT_MATTER = re.compile(
    rf"\s*--- *\n((?:#.*\n)*{_KEY}(?:{_KEY}|(?:[ \t#].*|- .*)?\n)*+)(?:---|\.\.\.) *\n"
)
# A note would otherwise be taken for the definition of a link, and vanish.
_NOTE = re.compile(r"^\[(?=\^|\d+\]: *[^\s/:#]+(?:\s|$))", re.MULTILINE)
_OPENING_TAG = re.compile(r"(?<![`\\(])(?<!\]: )<(!--|[a-zA-Z]+(?=[\s>]))")
_TAGS = defs.tags | {"main", "picture", "template", "figure", "summary"}


def read_markdown(text: str, path: str) -> Document:
    """Read a file, keeping its line numbers, and the author, title and date of its YAML header."""
    from markdown_it import MarkdownIt

    limits.check_document(text, path)
    header = _FRONT_MATTER.match(text)
    if header:
        text = "\n" * header[0].count("\n") + text[header.end() :]
    options = {"breaks": True, "maxNesting": limits.MARKDOWN_DEPTH}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    # Indented text is more often verse or a paragraph than code.
    parser.disable("code")
    tokens = parser.parse(_NOTE.sub(r"\\[", _without_false_tags(text)))
    for token in tokens:
        # At this depth the parser drops the rest of the file.
        if token.level + token.nesting >= limits.MARKDOWN_DEPTH:
            problem = f"lists or quotations are nested over {limits.MARKDOWN_DEPTH // 2 - 1} deep"
            raise LimitError(f"{problem}, the limit", path, token.map[0] + 1 if token.map else None)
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


def _without_false_tags(text: str) -> str:
    """Escape an editor's <supplement>, and a tag that would hide all the text after it."""
    closings = {match[1] or "!--": match.start() for match in re.finditer(r"</(\w+)|-->", text)}

    def escape(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        closed = closings.get(tag[1], -1) > tag.start()
        return tag[0] if closed or (name in _TAGS and name not in UNSHOWN) else f"&lt;{tag[1]}"

    return _OPENING_TAG.sub(escape, text)


def _field(fields: str, name: str) -> str | None:
    match = re.search(rf"^{name}:\s*(?:- )?([^:\n]*|[\"'].*|(?<= ).*)$", fields, re.M | re.I)
    return (match[1].strip(" \"'[]") or None) if match else None
