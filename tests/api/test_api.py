import math
import subprocess
import sys

import numpy as np
import pytest
from scipy.special import expit
from searching import CHESS, FLOOD, FLOOD_RETOLD, GARDENING

import quasiphrase
from quasiphrase import Matcher, QuasiphraseError
from quasiphrase.hybrid.core.batch import Batch

pytestmark = pytest.mark.usefixtures("shared_models")
FORGAVE, PARDONED = "The monarch forgave the thief.", "The king pardoned the thief."


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, quasiphrase; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_exported_name_exists_and_no_other():
    assert all(getattr(quasiphrase, name) for name in quasiphrase.__all__)
    assert not hasattr(quasiphrase, "search_everything")


def test_a_compared_pair_explains_itself():
    pair = quasiphrase.compare(FORGAVE, PARDONED)
    values = np.array([list(pair.signals.values())], dtype=float)
    [logit] = Matcher().pipeline.scorer.ranker.logits(Batch("pair", tuple(pair.signals), values))
    assert pair.score == pytest.approx(expit(logit))
    assert pair.score > quasiphrase.compare(FORGAVE, CHESS[0]).score
    assert pair._repr_html_().startswith("<iframe") and "monarch" in pair._repr_html_()


def test_a_score_does_not_depend_on_the_other_pairs():
    pairs = [*zip(FLOOD_RETOLD, FLOOD, strict=True), (FORGAVE, PARDONED)]
    together = quasiphrase.score(iter(pairs))
    assert [(pair.suspect.text, pair.source.text) for pair in together] == pairs
    assert together[-1].to_dict() == quasiphrase.compare(FORGAVE, PARDONED).to_dict()


@pytest.mark.parametrize("bad", [("A word.", " "), ("A word.", math.nan), ("One.",), "no"])
def test_a_bad_pair_is_named(bad):
    with pytest.raises(QuasiphraseError, match="Pair 2"):
        quasiphrase.score([(FORGAVE, PARDONED), bad])


def test_a_language_without_a_tagger_is_scored_and_says_so(capsys):
    pair = quasiphrase.compare("De koning vergaf de dief.", PARDONED, language1="nl")
    assert (pair.suspect.language, pair.source.language) == ("nl", "en")
    assert pair.signals["cosine"] > 0.6 and pair.signals["dependency"] is None
    warning = capsys.readouterr().err
    assert "'nl'" in warning and "dependency" in warning


def test_each_side_of_a_search_has_its_own_language(search):
    findings = search(["De koning vergaf de dief."], [*CHESS, PARDONED], suspect_language="nl")
    best = findings.matches[0]
    assert (best.suspect.language, best.source.language, best.source.text) == ("nl", "en", PARDONED)
    assert any("language-neutral" in warning for warning in findings.warnings)


@pytest.mark.parametrize(("top", "count"), [(0, 0), (1, 1), (2, 2), (5, 3)])
def test_top_is_never_off_by_one(search, top, count):
    matches = search([FORGAVE], [CHESS[0], PARDONED, CHESS[1]], top=top).matches
    assert [match.rank for match in matches] == list(range(1, count + 1))
    assert [match.source.text for match in matches[:1]] == [PARDONED][:count]


def test_a_tiny_corpus_gives_its_shared_sentence_once_and_no_verdict(search):
    findings = search([FLOOD[0]], [CHESS[0], FLOOD[0]])
    assert [match.source.text for match in findings.matches] == [FLOOD[0], CHESS[0]]
    assert findings.sources[0].related is None


def test_max_wording_asks_for_other_words(search):
    source = [*GARDENING, FORGAVE, PARDONED]
    assert search([FORGAVE], source).matches[0].source.text == FORGAVE
    best = search([FORGAVE], source, max_wording=0.7).matches[0]
    assert (best.source.text, best.rank) == (PARDONED, 1)


def test_only_the_named_signals_are_used(search):
    best = search(FLOOD_RETOLD, FLOOD, matcher=Matcher(signals="Cosine, smatch")).matches[0]
    assert set(best.contributions) == {"base", "cosine", "smatch"}
    with pytest.raises(QuasiphraseError, match="besides context"):
        Matcher(signals=["context"])


@pytest.mark.parametrize("options", [{"top": -1}, {"max_wording": 30}, {"max_wording": math.nan}])
def test_impossible_options_are_refused(search, options):
    with pytest.raises(QuasiphraseError, match="must be"):
        search(FLOOD, CHESS, **options)
