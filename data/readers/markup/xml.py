"""Parse XML without fetching or expanding anything."""

from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml import etree

from quasiphrase.data.readers import limits
from quasiphrase.errors import InputError, LimitError

Element = Any
"""An lxml element; the library has no type information."""


def parse_xml(source: str | bytes, path: str) -> Element:
    """Return the root. A string has been decoded already, whatever its declaration says."""
    parser = etree.XMLParser(
        encoding="utf-8" if isinstance(source, str) else None,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        collect_ids=False,
    )
    data = source.lstrip().encode() if isinstance(source, str) else source
    limits.check_markup(data, path)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg.lower():
            raise too_deep(path) from None
        if "amplification" in error.msg.lower():
            raise LimitError("the XML's entities unpack to more than the limit", path) from None
        problem = " ".join(error.msg.split())
        raise InputError(f"the XML is not well formed ({problem})", path, error.lineno) from None


def too_deep(path: str) -> LimitError:
    """Return the refusal of markup that is nested past the limit."""
    return LimitError(f"the markup is nested over {limits.XML_DEPTH} deep, the limit", path)


def local_name(element: Element) -> str:
    """Return a tag without its namespace; empty for a comment or an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def entity_text(node: Element) -> str:
    """Return the value of an entity that the file or HTML defines. An external one has none."""
    if node.tag is not etree.Entity:
        return ""
    subset = node.getroottree().docinfo.internalDTD
    for declared in subset.iterentities() if subset is not None else ():
        if declared.name == node.name:
            return "" if declared.system_url else unescape(declared.content or "")
    return "" if (value := unescape(node.text)) == node.text else value


def text_of(element: Element | None) -> str | None:
    """Return an element's text on one line, or None if it has none."""
    return (
        None if element is None else " ".join(unescape("".join(element.itertext())).split()) or None
    )


def find_all(root: Element, *names: str) -> Iterator[Element]:
    """Yield the elements along a path of descendants, in any namespace."""
    return root.iterfind("./" + "".join(f"/{{*}}{name}/" for name in names).rstrip("/"))


def first_text(root: Element, *names: str) -> str | None:
    """Return the first text that is found along a path of descendants."""
    return next(filter(None, map(text_of, find_all(root, *names))), None)
