"""A small graded dataset, and ways to save it."""

import json

# Suspect, source and grade.
REWORKED = [
    ("The miller sold his horse in May.", "The miller sold his horse in May.", 5),
    ("A storm destroyed the old bridge.", "The old bridge was destroyed by a storm.", 5),
    ("The queen pardoned the thief.", "The queen forgave the robber.", 4),
    ("Bread grew dearer every week.", "The price of bread rose week by week.", 4),
    ("The doctor arrived after midnight.", "The physician came late at night.", 3.5),
    ("Soldiers burned the village mill.", "Troops set fire to the mill.", 3.5),
    ("The children feared the dark forest.", "The wood frightened the little ones.", 3),
    ("Our ship reached the harbour safely.", "The vessel came into port unharmed.", 3),
    ("A wise ruler keeps taxes low.", "Heavy duties ruin a kingdom.", 2),
    ("She wrote to her brother daily.", "Letters kept the family together.", 2),
    ("Rain spoiled the harvest.", "Farmers depend on the weather.", 1),
    ("The judge took a bribe.", "Money corrupts the courts.", 1),
]
OTHER_SUSPECTS = [
    "My aunt plays the violin.",
    "Nobody has seen the comet.",
    "Tea is served at five.",
]
OTHER_SOURCES = ["Geese fly south in autumn.", "The clock has no hands.", "Copper turns green."]
SUSPECTS = [suspect for suspect, _, _ in REWORKED] + OTHER_SUSPECTS
SOURCES = OTHER_SOURCES + [source for _, source, _ in REWORKED]
UNRELATED = [
    (f"{one} Indeed.", f"{other} Truly.", 0) for one, other in zip(SUSPECTS, SOURCES, strict=True)
]
GRADED = REWORKED + UNRELATED


def write_table(path, rows, header=("sentence1", "sentence2", "score")):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = ("\t".join(map(str, row)) + "\n" for row in (header, *rows))
    path.write_text("".join(lines), encoding="utf-8")
    return path


def write_records(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def write_beir(folder, train=0):
    """Save the reworked pairs as a retrieval set, with the first *train* of them for training."""
    for name, letter, texts in (("queries", "q", SUSPECTS), ("corpus", "d", SOURCES)):
        records = ({"_id": f"{letter}{n}", "text": text} for n, text in enumerate(texts))
        write_records(folder / f"{name}.jsonl", records)
    rows = [(f"q{n}", f"d{n + len(OTHER_SOURCES)}", row[2]) for n, row in enumerate(REWORKED)]
    for split, own in (("train", rows[:train]), ("test", rows[train:])):
        if own:
            write_table(folder / "qrels" / f"{split}.tsv", own, ("query-id", "corpus-id", "score"))
    return folder
