import os
import shutil

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quasiphrase.data.fingerprint import code_fingerprint, fingerprint

plain = st.recursive(st.none() | st.integers(-9, 9) | st.text(max_size=3), st.lists, max_leaves=6)


@given(plain, plain)
def test_values_share_a_fingerprint_only_if_they_are_equal(one, other):
    assert (fingerprint(one) == fingerprint(other)) == (one == other)


def test_an_array_counts_by_its_shape_and_type_too():
    zeros = np.zeros(4, np.int32)
    arrays = zeros, zeros.reshape(2, 2), zeros.astype(np.float32), zeros + 1
    assert len(set(map(fingerprint, arrays))) == 4


def test_a_folder_counts_by_what_it_holds_and_not_by_its_place_or_age(tmp_path):
    (tmp_path / "one" / "inner").mkdir(parents=True)
    file = tmp_path / "one" / "inner" / "weights"
    file.write_bytes(b"abc")
    before, times = fingerprint(tmp_path / "one"), file.stat()
    assert fingerprint(shutil.copytree(tmp_path / "one", tmp_path / "other")) == before
    file.write_bytes(b"abd")
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert fingerprint(tmp_path / "one") != before


def test_code_counts_by_module_or_by_whole_package():
    names = "hybrid.signals", "hybrid.signals.cosine", "hybrid.scoring"
    assert len(set(map(code_fingerprint, names))) == 3
