import io

import openpyxl

from explorer.export.workbook import Flagged, Sheet, workbook
from explorer.ingest.readers.skipping import is_our_file


def test_text_stays_text_and_the_file_is_known_as_ours(tmp_path):
    texts = ["=1+1", "#N/A", "007", "-5", "a\x00b", "x" * 40_000]
    content = workbook(Sheet("In/out: " + "y" * 40, ["=Name"], [*([text] for text in texts), [7], [Flagged(0)]]))
    [sheet] = openpyxl.load_workbook(io.BytesIO(content))
    cells = sheet["A"]
    assert sheet.title == "In out  " + "y" * 23
    assert [cell.value for cell in cells] == ["=Name", "=1+1", "#N/A", "007", "-5", "a b", "x" * 32_766 + "…", 7, 0]
    assert [cell.data_type for cell in cells] == [*"sssssssnn"] and cells[1].quotePrefix
    assert [cell.fill.fill_type for cell in cells[-2:]] == [None, "solid"]
    (tmp_path / "out.xlsx").write_bytes(content)
    assert is_our_file(tmp_path / "out.xlsx")
