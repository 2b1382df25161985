"""Which elements of a page its styles hide."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2

from quasiphrase.data.readers.markup.xml import Element

_HIDING = {"display": ("none",), "visibility": ("hidden", "collapse")}
_MAY_HIDE = re.compile(r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)", re.IGNORECASE)
_SCREENS = frozenset({"", "all", "screen", "only screen"})

_Setting = tuple[bool, str, bool]
"""Whether it is ``!important``, the property, and whether its value hides."""


def mark_hidden(root: Element, linked: Callable[[str], str] = lambda _: "") -> None:
    """Give the attribute ``hidden`` to what styles hide. *linked* gives a style sheet's text."""
    sheets = "\n".join(
        (element.text or "") if element.tag == "style" else linked(element.get("href", ""))
        for element in root.iter("style", "link")
        if element.tag == "style" or element.get("rel", "").lower() == "stylesheet"
        if _on_screen(element.get("media", ""))
    )
    ruled: dict[Element, list[_Setting]] = {}
    if _MAY_HIDE.search(sheets):
        matcher = _matcher(sheets)
        for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
            for _, _, pseudo_element, settings in matcher.match(wrapper):
                if not pseudo_element:
                    ruled.setdefault(wrapper.etree_element, []).extend(settings)
    for element in root.iterfind(".//*[@style]"):
        if element in ruled or _MAY_HIDE.search(element.get("style")):
            ruled.setdefault(element, []).extend(_settings(element.get("style")))
    for element, settings in ruled.items():
        in_force = {name: hides for _, name, hides in sorted(settings, key=lambda rule: rule[0])}
        # A page that hides its whole body means a script to show it.
        if any(in_force.values()) and element.tag not in ("html", "body"):
            element.set("hidden", "")


@lru_cache(maxsize=4)
def _matcher(sheets: str) -> Any:
    matcher = cssselect2.Matcher()
    for rule in _rules(tinycss2.parse_stylesheet(sheets)):
        if settings := _settings(rule.content):
            with suppress(cssselect2.SelectorError):  # Browsers too drop a rule they cannot read.
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, settings)
    return matcher


def _rules(nodes: list[Any]) -> Iterator[Any]:
    for node in nodes:
        if node.type == "qualified-rule":
            yield node
        elif node.type == "at-rule" and node.lower_at_keyword == "media" and node.content:
            # What only some screens show is seen by somebody, so it is not hidden.
            everywhere = _on_screen(tinycss2.serialize(node.prelude))
            for rule in tinycss2.parse_rule_list(node.content):
                if rule.type == "qualified-rule":
                    hides = any(setting[2] for setting in _settings(rule.content))
                    if everywhere or not hides:
                        yield rule


def _on_screen(media: str) -> bool:
    return not _SCREENS.isdisjoint(medium.strip() for medium in media.lower().split(","))


def _settings(block: Any) -> list[_Setting]:
    return [
        (item.important, name, tinycss2.serialize(item.value).strip().lower() in _HIDING[name])
        for item in tinycss2.parse_blocks_contents(block, skip_comments=True)
        if item.type == "declaration" and (name := item.lower_name) in _HIDING
    ]
