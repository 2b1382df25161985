"""What follows when an index was made with other models than a run's.

Only another encoder is refused, since its vectors cannot be compared with the run's at all.
"""

from pathlib import Path

from quasiphrase.data.storage.manifest import Manifest, Shard
from quasiphrase.errors import InputError
from quasiphrase.parsers.analysis.analyser import Analyser

# Precision and device move a vector too little to mention.
_NOTED = (
    ("parser", "AMR parser"),
    ("tagger", "tagger"),
    ("analysis", "release of the analysis"),
)


def check_encoder(folder: Path, manifest: Manifest, analyser: Analyser) -> None:
    """Refuse an index that another encoder made."""
    if manifest.encoder_id == analyser.models.encoder_id:
        return
    ours = analyser.models.versions["encoder"]
    if ours == manifest.encoder:
        raise InputError(
            f"this index was made with the encoder in {ours}, whose weights have changed since. "
            "Index the sources again into a new folder.",
            folder,
        )
    raise InputError(
        f"this index was made with the encoder {manifest.encoder}, but this run uses {ours}. "
        f"Add --encoder {manifest.encoder}, or index the sources again into a new folder.",
        folder,
    )


def stale_vectors(shard: Shard, analyser: Analyser) -> list[str]:
    """Return the kinds of the shard's vectors that cannot be compared with this run's."""
    ours = analyser.models.versions
    return [key for key in ("word_vectors", "ideas") if shard.versions.get(key) != ours.get(key)]


def notes_on(folder: Path, manifest: Manifest, analyser: Analyser) -> list[str]:
    """Return what a user who searches this index should know."""
    ours = analyser.models.versions
    remedy = f"To bring it up to date, run: quasiphrase index --refresh -o {folder}"
    notes = []
    if not manifest.complete:
        notes.append(
            f"The indexing of {folder} has not finished, so some sources may be missing. "
            "Run the same `index` command again to finish it."
        )
    changed = [
        label
        for key, label in _NOTED
        if any(shard.versions.get(key) != ours.get(key) for shard in manifest.shards)
    ]
    if any(stale_vectors(shard, analyser) for shard in manifest.shards):
        notes.append(f"{folder} has older vectors, so new ones were worked out. {remedy}")
    elif changed:
        notes.append(
            f"{folder} was made with another {' and '.join(changed)}. Its stored analyses were "
            f"used, so scores may differ a little from those of a new index. {remedy}"
        )
    return notes
