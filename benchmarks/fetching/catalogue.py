"""Every file that can be fetched. A source reads OWNER/REPOSITORY/COMMIT/PATH, on GitHub."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from fetching import amr, pairs


@dataclass(frozen=True)
class File:
    """A file of the data folder."""

    path: str
    sources: list[str]
    convert: Callable[..., Iterable[str]] | None = None
    """From the sources' texts to the records. Without it, the one source is copied."""
    count: int = 0
    """How many records the benchmarked copy has."""
    header: str = ""
    sha256: str = ""


SPLITS = ("train", "dev", "test")
AMR_WORLD = "flipz357/AMR-World/e088f76b92/data"
BAMBOO = "flipz357/bamboo-amr-benchmark/df6943cb2a"
BAMBOO_SIZES = {
    "sts": {"scored": (5749, 1500, 1379), "foils": (474, 106, 158)},
    "sick": {"scored": (4500, 500, 4927), "foils": (246, 50, 238)},
    "para": {"scored": (3576, 500, 1725), "foils": (4736, 676, 2242)},
}
STSB_GENRES = {
    "train": {"captions": 2000, "forum": 450, "news": 3299},
    "dev": {"captions": 625, "forum": 375, "news": 500},
    "test": {"captions": 625, "forum": 254, "news": 500},
}
ARGUMENT_TOPICS = {
    "train": ("abortion", "cloning", "gun control", "nuclear energy", "school uniforms"),
    "dev": ("minimum wage",),
    "test": ("death penalty", "marijuana legalization"),
}
# QALD has had several Portuguese translations, which a count would not tell apart.
QALD_PORTUGUESE = {
    "train": (400, "c30156c56834906e9a2083600d5f25b5fb93c6f7fa0f5ddcffe4668012505ecf"),
    "test": (150, "e3fa7a13a1b17b5e7936a0088d7e5e98c66b924663fc41d0d2f54432c2e2794c"),
}


def _books() -> Iterator[File]:
    for line in Path(__file__).with_name("books.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        path, source, sha256 = line.split("\t")
        yield File(path, [source], sha256=sha256)


def _bamboo() -> Iterator[File]:
    for corpus, variant in product(BAMBOO_SIZES, ("main", "reify", "syno", "role_confusion")):
        foils, folder = variant == "role_confusion", f"{corpus}/{variant}"
        # A blank last line, and the header of SICK and PARA, were parsed and scored like pairs.
        part = amr.WHOLE if foils else slice(0 if corpus == "sts" else 1, -1)
        sizes = BAMBOO_SIZES[corpus]["foils" if foils else "scored"]
        for split, size in zip(SPLITS, sizes, strict=True):
            if (folder, split) == ("para/reify", "train"):
                continue
            for side in ("src", "tgt"):
                name, convert = (
                    f"{folder}/{side}.{split}.amr",
                    partial(amr.bamboo_graphs, part=part),
                )
                yield File(f"bamboo/{name}.gz", [f"{BAMBOO}/{name}"], convert, size)
            source, scores = f"{corpus}/{split}.y", partial(amr.bamboo_scores, part=part)
            if foils:
                source, scores = f"{folder}/src.{split}.amr", amr.bamboo_foil_scores
            elif (corpus, split) == ("sts", "test"):
                source, scores = "sts/orig.test.txt", amr.bamboo_sts_scores
            path = f"bamboo/{folder}/gold.{split}.tsv"
            yield File(path, [f"{BAMBOO}/{source}"], scores, size, "index\tscore")


def _amr() -> Iterator[File]:
    bank = f"{AMR_WORLD}/reference_amrs"
    for split, start, end in (("dev", 0, 145), ("test", 145, 288), ("train", 288, 1562)):
        convert, source = partial(amr.gold, part=slice(start, end)), "amr-bank-struct-v3.0.txt"
        yield File(
            f"amr/gold/little-prince-{split}.amr", [f"{bank}/{source}"], convert, end - start
        )
    for split in ("dev", "test"):
        sources = [f"{bank}/{kind}-release-{split}-bio.txt" for kind in ("amr", "alignment")]
        yield File(f"amr/gold/bio-{split}.amr", sources, amr.aligned, 500)
    for split, size in (("train", 408), ("test", 150)):
        graphs = f"IBM/AMR-annotations/5f1f224f20/qald-9-amr/qald-9-amr-{split}.txt"
        questions = f"ag-sc/QALD/7a43e2b99a/9/data/qald-9-{split}-multilingual.json"
        prefix = f"qald9-{split}."
        yield File(
            f"amr/gold/qald9-en-{split}.amr", [graphs], partial(amr.gold, prefix=prefix), size
        )
        for language, (count, sha256) in (("fr", (size, "")), ("pt", QALD_PORTUGUESE[split])):
            path = f"amr/gold/qald9-{language}-{split}.amr"
            convert = partial(amr.translated, prefix=prefix, language=language)
            yield File(path, [graphs, questions], convert, count, sha256=sha256)
    massive = "amazon-science/MASSIVE-AMR/c78c48e86d/data/massive_amr.txt"
    yield File("amr/gold/massive-en.amr", [massive], partial(amr.gold, prefix="massive."), 1685)
    for name, size in (("verbalization-list-v1.06", 647), ("morph-verbalization-v1.01", 2502)):
        yield File(
            f"amr/lexicon/{name}.txt", [f"{AMR_WORLD}/dictionaries/{name}.txt"], amr.lines, size
        )


def _alignments() -> Iterator[File]:
    mtref = "chaojiang06/neural-Jacana/dbaaad9/MultiMWA-data/MultiMWA-MTRef"
    edinburgh = "xuchen/jacana/5e9464a/alignment-data/edinburgh"
    for split, size in zip(SPLITS, (2398 + 714, 800, 800 + 306), strict=True):
        sources = [f"{mtref}/mtref-{split}.tsv"]
        if split != "dev":
            sources += [f"{edinburgh}/gold.{split}.{kind}.json" for kind in ("sure", "sure+poss")]
        yield File(
            f"alignments/{split}.jsonl", sources, partial(pairs.alignments, split=split), size
        )


def _pairs() -> Iterator[File]:
    def file(name: str, columns: str, size: int, convert: Callable, *sources: str) -> File:
        header = "\t".join(["id", "sentence1", "sentence2", *columns.split()])
        return File(f"pairs/{name}.tsv", list(sources), convert, size, header)

    for language, split in product(("en", "fr", "pt"), SPLITS):
        source = f"PhilipMay/stsb-multi-mt/30de0de/data/stsb-{language}-{split}.csv"
        genres = STSB_GENRES[split]
        convert = partial(pairs.stsb, split=split, genres=genres)
        yield file(f"stsb-{language}/{split}", "score group", sum(genres.values()), convert, source)
    for split, theirs, size in zip(
        SPLITS, ("train", "val", "test"), (3576, 500, 1725), strict=True
    ):
        source = f"brmson/dataset-sts/e1d3375/data/para/msr/msr-para-{theirs}.tsv"
        yield file(f"mrpc/{split}", "label", size, pairs.mrpc, source)
    paws = "mizt07/paraphrase-generation/cafd8a3/data/paws"
    translated = "GautamGupta17/MESH/68f82e2/data/pawsx/test-en.tsv"
    for split, size in (("train", 5986), ("dev", 2014)):
        convert = partial(pairs.paws, in_translated=split == "dev")
        yield file(f"paws-en/{split}", "label", size, convert, f"{paws}/dev.tsv", translated)
    yield file("paws-en/test", "label", 8000, pairs.paws, f"{paws}/test.tsv")
    for split, size in zip(SPLITS, (7550, 1275, 1357), strict=True):
        source = (
            f"heyunh2015/PARADE_dataset/ee0daf0/PARADE_{split.replace('dev', 'validation')}.txt"
        )
        yield file(
            f"parade/{split}", "label group", size, partial(pairs.parade, split=split), source
        )
    for name in ("assin-ptbr", "assin-ptpt"):
        for split, size in zip(SPLITS, (2500, 500, 2000), strict=True):
            source = f"ruanchaves/assin/f8ed74a/sources/{name}-{split}.xml"
            yield file(f"{name}/{split}", "score label entailment", size, pairs.assin, source)
    semrel = "semantic-textual-relatedness/Semantic_Relatedness_SemEval2024/3c5941d/Track A/eng"
    for split, size in (("dev", 250), ("test", 2600)):
        source = f"{semrel}/eng_{split}_with_labels.csv"
        yield file(f"semrel-en/{split}", "score", size, pairs.semrel, source)
    source = "TamaraAtanasoska/AMRArgumentSimilarity/20928e6/public_data/BWS/BWS_corpus.csv"
    for split, topics in ARGUMENT_TOPICS.items():
        convert = partial(pairs.arguments, topics=topics)
        yield file(f"bws-arguments/{split}", "score group", 425 * len(topics), convert, source)


def _sets() -> dict[str, list[File]]:
    sets: dict[str, list[File]] = {}
    for file in (*_books(), *_bamboo(), *_amr(), *_alignments(), *_pairs()):
        name = file.path.removeprefix("pairs/").partition("/")[0]
        sets.setdefault(name, []).append(file)
    return sets


SETS = _sets()
