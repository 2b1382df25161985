"""A miniature WordNet and ConceptNet, written in their official formats."""

import json

# Each synset: its words, and pointers as (symbol, synset, source and target word).
SYNSETS = {
    "noun": [
        (["boat", "floater"], [("@", 1, "0000")]),
        (["vessel", "watercraft"], [("@", 2, "0000")]),
        (["craft"], [("@", 3, "0000")]),
        (["vehicle"], [("@", 4, "0000")]),
        (["entity"], []),
        (["plum"], []),
    ],
    "verb": [(["sink"], [("!", 1, "0101")]), (["float"], [("!", 0, "0101")])],
    "adj": [(["seaworthy"], [])],
    "adv": [(["afloat"], [])],
}
LETTERS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
LINE_BYTES = 100


def write_wordnet(folder, version="3.1"):
    folder.mkdir(parents=True)
    for part, synsets in SYNSETS.items():
        pos = LETTERS[part]
        data, index = [f"  1 WordNet {version} Copyright nobody"], []
        for number, (words, pointers) in enumerate(synsets):
            lemmas = " ".join(f"{word} 0" for word in words)
            links = "".join(f" {mark} {offset(to)} {pos} {ends}" for mark, to, ends in pointers)
            counted = f"{len(words):02x} {lemmas} {len(pointers):03d}{links}"
            data.append(f"{offset(number)} 00 {pos} {counted} | gloss")
            index += [f"{word} {pos} 1 0 1 0 {offset(number)}\n" for word in words]
        lines = "".join(line.ljust(LINE_BYTES - 1) + "\n" for line in data)
        (folder / f"data.{part}").write_bytes(lines.encode())
        (folder / f"index.{part}").write_bytes("".join(sorted(index)).encode())
    (folder / "verb.exc").write_bytes(b"sank sink\n")
    return folder


def offset(number):
    return f"{(number + 1) * LINE_BYTES:08d}"


def assertion(relation, start, end, weight=1.0):
    ends = [f"/r/{relation}", f"/c/{start}", f"/c/{end}"]
    details = json.dumps({"surfaceText": 'a "quoted', "weight": weight})
    return "\t".join([f"/a/[{'/,'.join(ends)}/]", *ends, details]) + "\n"


ASSERTIONS = "".join(
    [
        assertion("UsedFor", "en/umbrella/n", "en/rain", 2.0),
        assertion("IsA", "en/sloop/n/wikt/en_1", "en/boat"),
        assertion("Synonym", "fr/pébroc/n", "en/umbrella/n"),
        assertion("Synonym", "fr/cœur/n", "en/ticker"),
        assertion("RelatedTo", "en/brolly", "en/umbrella"),
        assertion("Antonym", "en/city", "en/town"),
        assertion("Synonym", "ja/傘", "en/umbrella"),
        assertion("UsedFor", "en/umbrella", "en/keeping_dry"),
        assertion("NotDesires", "en/cat", "en/rain"),
    ]
)
