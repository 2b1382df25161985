"""The report and the page for one pair: single HTML files that make no network request."""

from html import escape
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from quasiphrase.data.document import Corpus, Document
from quasiphrase.hybrid.core.findings import Findings
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.reports import bundle, summary
from quasiphrase.reports.citations import Names, without_folders
from quasiphrase.reports.methods import LIMIT, methods_paragraph
from quasiphrase.reports.payload import SCORE_PLACES, build_payload
from quasiphrase.reports.selection import Budget

__all__ = ["in_frame", "render_pair", "render_report"]


def render_report(
    findings: Findings, budget: Budget | None = None, *, whole_texts: bool = False
) -> str:
    """Return the report on a run. Without *whole_texts* it quotes only around its pairs."""
    names = Names([*findings.suspect.documents, *findings.source.documents, *findings.control])
    methods = methods_paragraph(findings, names)
    warnings = (*findings.warnings, *findings.suspect.warnings, *findings.source.warnings)
    return _render(
        "report",
        findings=findings,
        payload=build_payload(findings, names, methods, budget or Budget(), whole_texts),
        whole_texts=whole_texts,
        suspect_title=summary.title_of(findings.suspect, names),
        source_title=summary.title_of(findings.source, names),
        verdict=summary.overall_verdict(findings.sources, names.of),
        sources=summary.source_rows(findings, names),
        inputs=summary.input_rows(findings, names),
        most_rows=summary.MOST_ROWS,
        methods=methods,
        levels=summary.telling_levels(findings.chance),
        score_places=SCORE_PLACES,
        score_text=summary.score_text,
        appendix_style=bundle.style("appendix.css"),
        chance_method=findings.chance and without_folders(findings.chance.method),
        warnings=[names.hide(warning) for warning in dict.fromkeys(warnings)],
    )


def render_pair(match: Pair) -> str:
    """Return a page that explains one pair."""
    findings = Findings(Corpus((), (match.suspect,)), Corpus((), (match.source,)), (match,))
    names = Names(Document(each.document, "") for each in (match.suspect, match.source))
    payload = build_payload(findings, names, "", Budget(), whole_texts=True)
    cited = bool(str(match.suspect.location) or str(match.source.location))
    return _render("pair", findings=findings, payload=payload, cited=cited)


def in_frame(page: str, height: int = 900) -> str:
    """Wrap a page for a notebook, so that neither one's styles or scripts reach the other."""
    return (
        f'<iframe title="quasiphrase" srcdoc="{escape(page)}" '
        'sandbox="allow-scripts allow-downloads" '
        f'style="width:100%;height:{height}px;border:0;resize:vertical"></iframe>'
    )


def _render(page: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("quasiphrase.reports", "assets/templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(f"{page}.html").render(
        script=bundle.script(f"{page}.js"), style=bundle.style(f"{page}.css"), limit=LIMIT, **values
    )
