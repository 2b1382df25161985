"""How often the account of changes is right, on the model-labelled pairs of data/changes.tsv.

An account is right when it states exactly the labelled kinds of change, about exactly the
labelled words. A label reads ``replaced: source words > suspect words; negated; added: words``.
"""

import argparse
from collections import Counter
from pathlib import Path

from quasiphrase import Matcher, compare
from quasiphrase.data.tables import Column, read_table
from quasiphrase.hybrid.changes.account import describe_changes
from quasiphrase.hybrid.core.pair import Pair

PAIRS = Path(__file__).parent / "data" / "changes.tsv"
CLAIMS = ("negated", "actors")
COLUMNS = [
    *map(Column, ("split", "source", "suspect", "suspect_language")),
    Column("changes", allow_empty=True),
]

Account = dict[str, set[str]]


def labelled(label: str) -> Account:
    """Read a label as the words that each kind of change concerns."""
    parts = (part.partition(":") for part in label.split(";") if part)
    return {kind.strip(): set(words.split()) - {">"} for kind, _, words in parts}


def stated(pair: Pair) -> Account:
    """Reduce the account of a pair to the form of a label."""
    account: Account = {}
    for change in describe_changes(pair):
        words = {pair.suspect_analysis.tokens[index].text for index in change.suspect}
        words |= {pair.source_analysis.tokens[index].text for index in change.source}
        if change.kind != "kept":
            account[change.kind] = set() if change.kind in CLAIMS else words
    return account


def main() -> None:
    """Print each wrong account, and the share that are right in each half."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="not read: the pairs are in the project")
    parser.parse_args()
    rows, matcher = read_table(PAIRS, COLUMNS).rows, Matcher()
    counts: Counter[tuple[str, str]] = Counter()
    for row in rows:
        languages = {"language1": row["suspect_language"], "language2": "en"}
        pair = compare(row["suspect"], row["source"], matcher=matcher, **languages)
        expected, found = labelled(row["changes"]), stated(pair)
        for split in (row["split"], "all"):
            counts[split, "pairs"] += 1
            counts[split, "right"] += found == expected
            counts[split, "claims"] += all((k in found) == (k in expected) for k in CLAIMS)
        if found != expected:
            print(f"{row['split']}: {pair}\n  label: {row['changes']}")
            for change in describe_changes(pair):
                print(f"  {change.kind}: {change.text}")
    print("\nsplit\tpairs\twholly right\tnegation and actors right")
    for split in [*dict.fromkeys(row["split"] for row in rows), "all"]:
        print(split, *(counts[split, name] for name in ("pairs", "right", "claims")), sep="\t")


if __name__ == "__main__":
    main()
