"""Reduce a TEI edition to its reading text."""

from lxml import etree

from quasiphrase.data.readers.markup.xml import Element, local_name

_DELETED = ("del", "surplus")
_APPARATUS = ("wit", "witDetail", "listApp", "listWit", "metamark", "certainty")
_CHOICES = ("choice", "app", "subst")
_EDITED = ("lem", "corr", "reg", "expan")


def resolve(root: Element) -> None:
    """Keep the editor's reading at each choice, and empty what is deleted or is apparatus."""
    for element in list(root.iterdescendants(etree.Element)):
        if element.getparent() is None:  # It went with what held it.
            continue
        name = local_name(element)
        restored = name == "del" and local_name(element.getparent()) == "restore"
        if name in _CHOICES:
            _choose(element, name)
        elif name == "delSpan":
            _delete_span(element, root)
        elif (
            name in _APPARATUS
            or (name in _DELETED and not restored)
            or (name == "am" and local_name(element.getparent()) == "expan")
        ):
            _empty(element)


def _choose(holder: Element, name: str) -> None:
    groups = [holder]
    for group in groups:
        groups += [child for child in group if local_name(child) == "rdgGrp"]
    # These hold only elements, so the space between those is not text.
    for group in groups:
        group.text = group.text if (group.text or "").strip() else None
        for child in group:
            child.tail = child.tail if (child.tail or "").strip() else None
    if name == "subst":
        return
    readings = [
        child
        for child in holder.iter(etree.Element)
        if child.getparent() in groups and (name == "choice" or local_name(child) in ("lem", "rdg"))
    ]
    # An entry that points into the text repeats words that stand there already.
    apart = holder.get("from") or (holder.get("loc") and local_name(holder.getparent()) == "div")
    chosen = sorted(readings, key=lambda reading: local_name(reading) not in _EDITED)[:1]
    for reading in readings:
        if apart or reading not in chosen:
            _empty(reading)


def _delete_span(start: Element, root: Element) -> None:
    """Delete the text from *start* to its anchor, across whatever elements lie between."""
    target = start.get("spanTo", "").lstrip("#")
    ends = start.xpath("following::*[@xml:id = $id or @id = $id][1]", id=target)
    deleting = False
    for event, element in etree.iterwalk(root, ("start", "end", "comment")) if ends else ():
        if event == "end" and element is ends[0]:
            return
        deleting = deleting or element is start
        if deleting:
            setattr(element, "text" if event == "start" else "tail", None)


def _empty(element: Element) -> None:
    """Remove an element's words, but not a page that turns among them."""
    pages = [] if local_name(element) == "rdg" else list(element.iterdescendants("{*}pb"))
    element.clear(keep_tail=True)
    for page in pages:
        page.tail = None
        element.append(page)
