from datetime import datetime

import openpyxl
import pytest
import xlsxwriter

from umbrage import UmbrageError
from umbrage.tables import write_table

TABLE = [["id", "text"], [1, "what a day"]]


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


def test_the_table_is_found_among_notes_and_titles(workbook, cells):
    path = workbook(About=[["Made on Monday"]], Data=[["March export"], [], *TABLE])
    assert cells(path) == [{"id": 1, "text": "what a day"}]


def test_two_tables_are_asked_about(workbook, texts):
    path = workbook(March=TABLE, April=[["text"], ["so it was"]])
    with pytest.raises(UmbrageError, match="March, April"):
        texts(path)
    assert texts(path, sheet="april") == ["so it was"]


def test_a_late_cell_beside_the_table_is_kept(workbook, cells):
    path = workbook(Data=[*TABLE, *TABLE[1:] * 300, [2, "so it was", "a note"]])
    assert cells(path)[-1] == {"id": 2, "text": "so it was", "column_3": "a note"}


def test_a_comment_stored_as_a_formula_is_read(workbook, texts):
    assert texts(workbook(Data=[*TABLE, [2, "=) thanks"]])) == ["what a day", "=) thanks"]


def test_formulas_give_their_results_and_zeros_stay(tmp_path, cells):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, TABLE[0])
        sheet.write_number(1, 0, 7, book.add_format({"num_format": "000"}))
        sheet.write_formula(1, 1, '="what"&" a day"', None, "what a day")
    assert cells(tmp_path / "book.xlsx") == [{"id": "007", "text": "what a day"}]


def test_text_is_typed_as_text(tmp_path):
    row = {"a": "=1+1", "b": "007", "c": 10**18 + 1, "d": 7, "e": datetime(2024, 3, 1, 12)}
    write_table(tmp_path / "out.xlsx", [row])
    written = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.data_type for cell in written] == ["s", "s", "s", "n", "d"]
    assert [cell.value for cell in written] == ["=1+1", "007", str(row["c"]), 7, row["e"]]


def test_a_cell_too_long_for_a_sheet_is_refused_not_cut(tmp_path):
    with pytest.raises(UmbrageError, match="row 2 has 40,000"):
        write_table(tmp_path / "out.xlsx", [{"text": "a" * 40_000}])
    assert not list(tmp_path.iterdir())


def test_a_comment_that_excel_could_not_work_out_is_read(tmp_path, texts):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_string(0, 0, "text")
        sheet.write_formula(1, 0, "=-what a day", None, "#NAME?")
    assert texts(tmp_path / "book.xlsx") == ["=-what a day"]


def test_a_decimal_with_more_digits_than_a_sheet_keeps_becomes_text(save, cells, tmp_path):
    write_table(tmp_path / "out.xlsx", cells(save('{"text": 12345678901234567.89}', "in.jsonl")))
    assert cells(tmp_path / "out.xlsx") == [{"text": "12345678901234567.89"}]
