import openpyxl
import pytest

from quasiphrase.data.readers import limits
from quasiphrase.data.tables import Column, read_table
from quasiphrase.errors import LimitError


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("long.csv", "text\n" + "Salt.\n" * 200),
        ("wide.csv", "text" + ",x" * 500 + "\n" + "Salt.\n" * 20),
        ("keys.jsonl", "".join(f'{{"text": "Salt.", "k{n}": 1}}\n' for n in range(80))),
        ("far.xlsx", None),
    ],
    ids=["long", "wide", "keys", "far"],
)
def test_a_table_past_the_limits_is_refused(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(limits, "TABLE_ROWS", 100)
    monkeypatch.setattr(limits, "TABLE_CELLS", 5000)
    if content:
        (tmp_path / name).write_text(content)
    else:
        workbook = openpyxl.Workbook()
        workbook.active["A1"], workbook.active["XFD2"] = "text", "Salt."
        workbook.save(tmp_path / name)
    with pytest.raises(LimitError, match="the limit"):
        read_table(tmp_path / name, [Column("text")])
