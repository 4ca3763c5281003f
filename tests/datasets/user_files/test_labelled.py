import csv
import gzip
import io
import json
from collections import Counter

import openpyxl
import pytest

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.dataset import read_own_corpus
from termwise.datasets.user_files.labelled import read_labelled
from termwise.datasets.user_files.options import ReadOptions

ROWS = [
    ("The café was good, and cheap; we stayed", "NA"),
    ('She said "never again" and left', "007"),
    ("Two lines\nin one cell of the table", "NA"),
    ("null", "007"),
    ("007", "NA"),
    ("It cost £5 too much for us", "007"),
]
HEADER = ("text", "label")


def table(rows=ROWS, header=HEADER, **style):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **style}).writerows([header] * bool(header) + rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


JSONL = "".join(json.dumps({"Text": text, "label": label}) + "\n" for text, label in ROWS)
NUMBERED = [(number, *row) for number, row in enumerate(ROWS)]
FORMS = {
    "plain": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "pipes": table(delimiter="|"),
    "crlf": table(lineterminator="\r\n"),
    "cr": table(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "backslashes": table(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "spaced": table(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "excel hint": "sep=;\n" + table(delimiter=";"),
    "bom": table().encode("utf-8-sig"),
    "utf-16": table(delimiter="\t").encode("utf-16"),
    "utf-16 without bom": table().encode("utf-16-be"),
    "windows": table().encode("cp1252"),
    "title": "Reviews, all of them\n\n" + table(),
    "padded title": "Reviews,\n,\n" + table(),
    "title and odd names": "Export\n" + table(header=("Eintrag", "Art")),
    "details": "Exported,2024-01-05\nRows,6\n\n" + table(),
    "no header": table(header=None),
    "no header, semicolons": table(header=None, delimiter=";"),
    "no header, label first": table([row[::-1] for row in ROWS], None),
    "no header, numbered": table(NUMBERED, None),
    "pandas names": table(header=(0, 1)),
    "pandas index": table(NUMBERED, ("", "v1", "v2")),
    "survey": table(NUMBERED, ("Respondent", "What did you think of it?", "Would you return?")),
    "capitals": table(header=(" TEXT ", "Label")),
    "empty rows": "\n" + table([*ROWS[:2], (), ("", ""), (" ",), *ROWS[2:], ()]),
    "empty columns": table([(*row, "", "") for row in ROWS], (*HEADER, "", "")),
    "joined files": table(ROWS[:3]) + "\ufeff" + table(ROWS[3:]),
    "gzip": gzip.compress(table().encode()),
    "jsonl": JSONL,
    "jsonl, gzip": gzip.compress(JSONL.encode()),
    "xlsx": workbook(data=[("Reviews",), (), HEADER, *ROWS]),
    "xlsx with notes": workbook(notes=[("Read me",)], data=[HEADER, *ROWS]),
    "xlsx, gzip": gzip.compress(workbook(data=ROWS)),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_labelled(path, ReadOptions(**options))

    return read


def rows_of(data):
    return list(zip(data.documents.texts, data.documents.labels, strict=True))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_rows(read, form):
    assert rows_of(read(FORMS[form])) == ROWS


def test_says_what_it_used(read):
    assert read(("Title\n" + table(delimiter=";")).encode("cp1252")).description.endswith(
        "semicolon-separated, windows-1252; header in line 2, 1 row above skipped; "
        "text: 'text'; label: 'label'"
    )


RUSSIAN = [("очень хороший фильм", "да"), ("совсем плохой фильм", "нет")] * 2
STRAY_QUOTES = [('"Well begun', "a"), ("is half done, they say", "b"), ('or so"', "a")]
STRAY_QUOTES += [(f"some more words {number}", "b") for number in range(3)]
TWO_LABELS = [(*row, "xy"[number // 3]) for number, row in enumerate(ROWS)]
LONE_FIRST = [("A first row, alone in its class.", "rare"), *ROWS]
AMBIGUOUS = {
    "encoding": (table(RUSSIAN).encode("cp1251"), "cp1251", RUSSIAN),
    "label": (table(TWO_LABELS, ("text", "one", "two")), "ONE", ROWS),
    "text": (table([(row[0], *row) for row in ROWS], ("a", "b", "label")), "2", ROWS),
    "quotes": ("".join(f"{t}\t{label}\n" for t, label in STRAY_QUOTES), "none", STRAY_QUOTES),
    "sheet": (workbook(one=ROWS[:4], two=ROWS), "Two", ROWS),
    "header": (table(LONE_FIRST, None), 0, LONE_FIRST),
    "separator": (table(header=None, delimiter="~"), "~", ROWS),
}


@pytest.mark.parametrize("flag", AMBIGUOUS)
def test_a_doubt_names_the_flag_that_settles_it(read, flag):
    content, value, expected = AMBIGUOUS[flag]
    with pytest.raises(InputError, match=f"--{flag}"):
        read(content)
    assert rows_of(read(content, **{flag: value})) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("text,label\n", "no rows"),
        ("text,label\none thing,a\nanother,a\n", "needs two classes"),
        ("text,label\none thing,a\nanother,b\nthird,c\n", "needs more rows"),
        (table() + "an unquoted, comma,NA\n", "line 9: 3 fields instead of 2"),
        (table(quoting=csv.QUOTE_ALL) + '"cut of', "line 9: a quoted field is not closed"),
        (table().encode() + "déjà,NA\n".encode("cp1252"), "line 9: not valid utf-8"),
        (gzip.compress(table().encode())[:-9], "cut-off gzip"),
        (FORMS["xlsx"][:900], "damaged xlsx"),
        (JSONL + '{"text": \n', "line 7: JSON Lines"),
        (bytes(range(256)) * 9, "not a text file"),
        (b"\xd0\xcf\x11\xe0 and so on", "save it as CSV"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_bad_files_are_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_title_is_not_taken_for_a_header_that_it_resembles(read):
    content = "May, final\n" + table(header=("What did you think of it?", "Verdict"))
    with pytest.raises(InputError, match="--header 2"):
        read(content)
    assert rows_of(read(content, header=2)) == ROWS
    assert rows_of(read("Reviews\n" + table(header=None), header=1)) == ROWS


def test_a_label_that_is_a_usual_column_name_makes_no_header(read):
    rows = [(f"some words about number {n}", ["review", "comment"][n % 2]) for n in range(6)]
    assert rows_of(read(table(rows, None))) == rows


def test_text_that_spills_into_unnamed_columns_is_joined(read):
    data = read("label,text\na,one, two, three\nb,four\na,five\nb,six, seven\n")
    assert data.documents.texts == ["one, two, three", "four", "five", "six, seven"]
    assert data.notes[0].startswith("2 rows with text that runs on")


def test_lost_rows_and_look_alike_labels_are_reported(read):
    data = read(table([*ROWS, ("no label", ""), ("", "NA"), ("a b", "na"), ("c d", " 007")]))
    assert Counter(data.documents.labels) == {"NA": 3, "007": 4, "na": 1}
    notes = "\n".join(data.notes)
    assert "1 row without a label, left out (first: line 9)" in notes
    assert "1 row without text, left out (first: line 10)" in notes
    assert "'NA', 'na' differ" in notes
    assert "' 007', '007' differ" in notes


def test_numbers_keep_their_spelling(read):
    lines = '{"a": {"text": "x y z"}, "label": 1.50}\n{"a": {"text": "u v w"}, "label": true}\n' * 2
    assert read(lines, text="a.text").documents.labels == ["1.50", "true"] * 2
    book = openpyxl.Workbook()
    for row in (HEADER, *[("x y", 7), ("u v", 2.0)] * 2):
        book.active.append(row)
    book.active["B2"].number_format = "000"
    book.save(content := io.BytesIO())
    assert read(content.getvalue()).documents.labels == ["007", "2", "7", "2"]


@pytest.mark.parametrize(
    ("changes", "content"),
    [
        ({"FIELD_CHARACTERS": 100}, table([*ROWS, ("x" * 101, "NA")])),
        ({"FIELD_CHARACTERS": 100}, table([*ROWS, ("x\n" * 51, "NA")])),
        ({"COLUMNS": 5}, table([(*row, *"abcd") for row in ROWS])),
        ({"SMALL_UNPACKED_BYTES": 9}, gzip.compress(b"a,b\n" * 10**5)),
        ({"UNPACKED_BYTES": 1000}, FORMS["xlsx"]),
    ],
    ids=["line", "field", "columns", "gzip", "xlsx"],
)
def test_limits(read, monkeypatch, changes, content):
    for name, value in changes.items():
        monkeypatch.setattr(limits, name, value)
    with pytest.raises(InputError, match="limit"):
        read(content)


def test_a_folder_per_class(tmp_path):
    root = tmp_path / "train"
    for number, (text, label) in enumerate(ROWS):
        (root / label).mkdir(parents=True, exist_ok=True)
        encoding = ["utf-8-sig", "utf-16", "cp1252"][number % 3]
        (root / label / f"{number}.txt").write_bytes(text.encode(encoding))
    (root / "NA" / ".DS_Store").write_bytes(b"\0\1")
    (root / "README").write_text("about these files")
    data = read_labelled(root, ReadOptions())
    assert sorted(rows_of(data)) == sorted(ROWS)
    assert data.notes == ["1 row without a label, left out (first: file README)"]
    with pytest.raises(InputError, match="class folders lie deeper"):
        read_labelled(tmp_path, ReadOptions())


def test_a_study_reads_the_users_table(tmp_path):
    (tmp_path / "own.csv").write_text(table(TWO_LABELS, ("text", "one", "two")), encoding="utf-8")
    entry = {"reader": "table", "tokenizer": "words", "options": {"label": "two"}}
    corpus = read_own_corpus(entry, tmp_path / "own.csv")
    assert (corpus.classes, corpus.labels.tolist()) == (["x", "y"], [0, 0, 0, 1, 1, 1])
    assert list(corpus)[3:5] == [["null"], ["007"]]


def test_real_messy_files(mirror):
    sms = read_labelled(mirror / "extra" / "sms-spam.csv", ReadOptions())
    assert Counter(sms.documents.labels) == {"ham": 4825, "spam": 747}
    tweets = read_labelled(mirror / "extra" / "germeval2018.training.tsv", ReadOptions(label="2"))
    assert Counter(tweets.documents.labels) == {"OTHER": 3321, "OFFENSE": 1688}
    assert sum(text.startswith('"') for text in tweets.documents.texts) == 29
