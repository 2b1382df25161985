"""Signals that only a search has: how far a pair stands out from its sentences' other matches.

A sentence that is near to everything, such as a stock phrase, stands out with nothing. Each of
these belongs to the shortlist's channel of the same stem.
"""

from dataclasses import replace

from quasiphrase.hybrid.core.signal import Family, Signal


def _standout(channel: str, family: Family, subject: str, reads_amr: bool = False) -> Signal:
    return Signal(
        f"{channel}_standout",
        family,
        "Against the rest",
        f"Stands out in {subject}",
        f"How much nearer the two are in {subject} than each is to its ten nearest others.",
        cheap=True,
        reads_amr=reads_amr,
        channels=(channel,),
        search_only=True,
    )


def _shortfall(channel: str, subject: str) -> Signal:
    return replace(
        _standout(channel, "distributional", subject),
        name=f"{channel}_shortfall",
        label=f"Another is nearer in {subject}",
        description="How far the pair trails the nearest source, where many sentences share one.",
        trend=-1,
    )


SIGNALS = (
    _standout("cosine", "distributional", "overall meaning"),
    _standout("idea", "distributional", "the idea"),
    _standout("topic", "distributional", "the meaning of their rarer words"),
    _standout("words", "surface", "words and phrases"),
    _standout("characters", "surface", "spelling"),
    _standout("concepts", "symbolic", "WordNet concepts"),
    _standout("fragments", "symbolic", "AMR fragments", reads_amr=True),
    _shortfall("cosine", "overall meaning"),
    _shortfall("idea", "the idea"),
)
