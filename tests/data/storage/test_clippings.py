import mmap

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from quasiphrase.data.storage import codec
from quasiphrase.data.storage.clippings import Clipping, clip


@pytest.mark.parametrize("use_dictionary", [False, True])
@pytest.mark.parametrize("wanted", [range(10), range(3, 4), range(2, 9), range(4, 8)])
def test_a_clipping_has_the_wanted_rows_and_no_other_column(tmp_path, wanted, use_dictionary):
    rows = [{"place": {"a": n, "b": n}, "other": "unsent", "text": f"é{n}"} for n in range(10)]
    options = {"compression": "none", "write_statistics": False, "use_dictionary": use_dictionary}
    pq.write_table(pa.Table.from_pylist(rows), path := tmp_path / "t", row_group_size=4, **options)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
        sent = codec.pack(clip(mapped, pq.read_metadata(file), wanted, ["text"]))
    blocks = Clipping(*codec.unpack(sent)).blocks()
    assert pa.concat_tables(blocks).to_pylist() == [{"text": f"é{n}"} for n in wanted]
    assert b"unsent" not in sent
