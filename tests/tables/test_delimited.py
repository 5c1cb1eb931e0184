"""CSV, TSV and plain text, as people really save them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from umbrage import UmbrageError
from umbrage.tables import open_table

TEXTS = ["Thanks, that helped", "It’s a café; nice", 'She said "no"\nand left']
ROWS = [["id", "author", "comment"], *([f"00{at}", "ann", text] for at, text in enumerate(TEXTS))]


def written(rows=ROWS, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_encodings_and_separators(save, cells, encoding, separator):
    path = save(written(delimiter=separator), encoding=encoding)
    assert cells(path) == [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


@pytest.mark.parametrize(
    "contents",
    [
        "sep=;\r\n" + written(delimiter=";"),
        "Forum export, March\n\n" + written(),
        "Comments\n\n" + written(),
        "Comments,,\n,,\n" + written(),
        "Exported by,ann\nComments,3\n\n" + written(),
        written([[" ID ", "Author", "Comment  ", "", ""], *ROWS[1:]]),
        written([*ROWS[:2], [], ["", "", ""], ROWS[0], *ROWS[2:], []]),
        written(ROWS[1:]),
        written([["n", "who", "What did you think of it?"], *ROWS[1:]]),
        written(quoting=csv.QUOTE_ALL, lineterminator=" \r"),
        written([row[2:] for row in ROWS]),
    ],
)
def test_untidy_files_read_like_the_clean_one(save, texts, contents):
    assert texts(save(contents)) == TEXTS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(save, texts, encoding):
    path = save("id,text\n" + "1,plain words\n" * 30_000 + "2,it’s a café\n", encoding=encoding)
    assert texts(path)[-1] == "it’s a café"


def test_a_stated_encoding(save, texts):
    assert texts(save("text\nпривет\n", encoding="cp1251"), encoding="cp1251") == ["привет"]
    with pytest.raises(UmbrageError, match="not an encoding"):
        texts(save("text\nhi\n"), encoding="klingon")


@pytest.mark.parametrize("before", [0, 30_000])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Ты полный идиот, иди отсюда", "cp1251"), ("Είσαι ηλίθιος", "cp1253"), ("你是个白痴", "gbk")],
)
def test_another_script_is_not_read_as_western_letters(save, texts, text, encoding, before):
    contents = "id\ttext\n1\tit’s fine\n" + "2\tplain words\n" * before + f"3\t{text}\n"
    path = save(contents, encoding=encoding)
    with pytest.raises(UmbrageError, match="--encoding"):
        texts(path)
    assert texts(path, encoding=encoding)[-1] == text


@pytest.mark.parametrize("text", ["«\xa0quel été…\xa0»", "það þýðir ekkert", "olééééé ————"])
def test_a_run_of_western_accents_is_not_another_script(save, texts, text):
    assert texts(save(f"id,text\n1,{text}\n", encoding="cp1252")) == [text]


def test_a_bad_byte_damages_only_its_row(save):
    with open_table(save("id,text\n1,café\n".encode() + b"2,b\xffd\n3,ok\n")) as table:
        found = [(row.cells["text"], bool(row.damage)) for row in table.every_row()]
    assert found == [("café", False), ("b\ufffdd", True), ("ok", False)]


@pytest.mark.parametrize("header", ["text\n", "Comment\n", ""])
def test_one_column_of_sentences_is_not_split_at_commas(save, texts, header):
    lines = ["Well, that is that", "No, it is not", '"Quite", she said', "Yes, I paid 1,000"]
    assert texts(save(header + "\n".join(lines))) == lines


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "comments",
    [
        ['"an open quote', "the next row", "the last row"],
        ['"an open quote', 'she said "hi" to me', 'a 5" nail'],
        ['"an open quote', "the next row", 'a closing quote"'],
        ['"Nice" is not "good"', "the next row", '"cut short, here'],
    ],
)
def test_stray_quotes_swallow_no_row(save, texts, separator, comments):
    rows = [f"{at}{separator}{text}{separator}ann\n" for at, text in enumerate(comments)]
    assert texts(save(separator.join(["id", "text", "author\n"]) + "".join(rows))) == comments


def test_a_text_that_spills_into_unnamed_columns_is_whole(save, texts):
    path = save("category\ttext  \t\t\nfine\tone\t two\t\nfine\tthree\t\t\n\t   \n", "dev.tsv")
    assert texts(path) == ["one\t two", "three"]
    assert texts(save("category\ttext\nfine\tone\ttwo\n", "test.tsv")) == ["one\ttwo"]


def test_lines_of_terms_above_a_table_with_no_header(save, cells):
    terms = "-----\nFor research only, by request, with credit.\nDo not share.\n-----\n"
    rows = cells(save(terms + "1\tpoor\tThey need our help\t0\n2\tmigrant\t\t3\n", "pcl.tsv"))
    assert [(row["column_1"], row["column_4"]) for row in rows] == [("1", "0"), ("2", "3")]


def test_a_first_row_of_data_is_not_taken_for_a_header(save, texts):
    path = save("ann,comment,Nice one there\nbob,post,What a day it was\ncy,comment,So it was\n")
    assert texts(path) == ["Nice one there", "What a day it was", "So it was"]


def test_a_comment_that_reads_like_a_name_is_not_the_header(save, texts):
    path = save("who,blurb\nann,what a day it was\nbob,comment\ncy,so it was\n")
    assert texts(path) == ["what a day it was", "comment", "so it was"]
    lines = ["what a day", "comment", "so it was", "one\ttwo"]
    assert texts(save("\n".join(lines))) == lines


def test_too_many_cells_is_damage_on_the_right_line(save, texts):
    with pytest.raises(UmbrageError, match="line 4: it has 4 cells"):
        texts(save('id,text,author\n1,"two\nlines",ann\n2,one,two,bob\n'))


def test_plain_text_keeps_quotes_and_commas(save, texts):
    lines = ["text", '"quoted"', "a,b", "c,d"]
    assert texts(save("\r\n".join(lines), "lines.txt")) == lines


def test_excels_unicode_text_is_a_table(save, texts):
    assert texts(save(written(delimiter="\t"), "saved.txt", "utf-16")) == TEXTS


@given(
    st.lists(st.text("ab ,;\"\n\r'=é", min_size=1).filter(str.strip), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_whatever_a_csv_writer_wrote_is_read_back(comments, separator):
    rows = [["id", "text", "n"], *([f"id{at}", text, "0"] for at, text in enumerate(comments))]
    with open_table(io.BytesIO(written(rows, delimiter=separator).encode()), name="a.csv") as table:
        assert [row.cells["text"] for row in table] == comments


@pytest.mark.parametrize(
    "contents",
    [
        "who, said, when\nann, what a day, monday\nbob, so it was, friday\n",
        "1, what a day\n2, so it was\n",
    ],
)
def test_a_space_may_follow_each_separator(save, texts, contents):
    assert [text.strip() for text in texts(save(contents))] == ["what a day", "so it was"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,well, you fool,\n", "line 2: it has 4 cells"),
        ("1,hello there\nyou fool,seen\n", "line 3: it seems to be the rest of the line above"),
    ],
)
def test_a_text_cut_in_two_is_damage(save, texts, rows, message):
    with pytest.raises(UmbrageError, match=message):
        texts(save(f"id,text,note\n{rows}2,so it was,\n"))


@pytest.mark.parametrize(
    ("contents", "note"),
    [
        ("ann,fool\nbob,what a day\n", "Took the first row for a header"),
        ('id,text\nab,"one\ncd,a nail of 5"\n', "quotes that open on line 2"),
    ],
)
def test_a_guess_that_could_cost_a_row_is_noted(save, contents, note):
    with open_table(save(contents)) as table:
        assert len(list(table)) == 1
        assert note in " ".join(table.notes)


def test_a_login_page_saved_as_the_export_is_refused(save, texts):
    with pytest.raises(UmbrageError, match="is a web page"):
        texts(save("<!DOCTYPE html>\n<p>Please log in</p>\n"))
