import gzip
import io

import pytest

from termwise.core.errors import InputError
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.unlabelled import TextReader

TEXTS = ["Well, it was a fine day", "it rained all the way home", "NA", "one, two, and then three"]
LINES = "".join(f"{text}\n" for text in TEXTS)
QUOTED = "".join(f'"{text}"\n' for text in TEXTS)
NUMBERED = "".join(f'{number},"{text}"\n' for number, text in enumerate(TEXTS))


def reader(keep_empty=False, **options):
    return TextReader(ReadOptions(**options), lambda note: None, "Eintrag", keep_empty)


def flat(batches):
    return [text for batch in batches for text in batch]


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_text(content, encoding="utf-8", newline="")
        return flat(reader(**options).from_file(tmp_path / name))

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("new.txt", LINES),
        ("new", LINES.replace("\n", "\r\n").rstrip()),
        ("new.csv", LINES),
        ("new.csv", QUOTED),
        ("new.csv", "Text\n" + LINES),
        ("new.csv", "eintrag\n" + LINES),
        ("new.csv", "text\n" + QUOTED + "\n\n"),
        ("new.csv", NUMBERED),
        ("new.csv", "nr,words\n" + NUMBERED),
        ("new.txt", "nr,Eintrag\n" + NUMBERED),
        ("new.txt", "nr, Eintrag\n" + NUMBERED),
        ("new.txt", "New rows\n\nid,text\n" + NUMBERED),
        ("new.txt", "".join(f"{number}\t{text}\n" for number, text in enumerate(TEXTS))),
        ("new.jsonl", QUOTED),
    ],
    ids=lambda value: value[:12],
)
def test_every_form_gives_the_same_texts(read, name, content):
    assert read(name, content) == TEXTS


def test_empty_rows(read):
    table = "id,text\n1,a\n\n,\n2,\n3,b\n\n"
    assert read("new.csv", table) == ["a", "", "b"]
    assert read("new.csv", table, keep_empty=True) == ["a", "", "", "", "b"]
    assert read("new.csv", 'text\na\n\nb\n""\n\n') == ["a", "", "b", ""]
    assert read("new.txt", "a\n\nb\n\n") == ["a", "", "b", ""]


def test_plain_lines_are_never_a_header_or_quoted(read):
    lines = ['"Quite so', "text", "a\x0cb\u2028c"]
    assert read("new.txt", "\n".join(lines)) == lines
    assert read("new.txt", "Text, call or write to us\nok") == ["Text, call or write to us", "ok"]
    assert read("new.csv", "text\nok\n", format="lines") == ["text", "ok"]


def test_doubts_are_refused(read):
    with pytest.raises(InputError, match="--header"):
        read("new.csv", "Bemerkung\n" + QUOTED)
    with pytest.raises(InputError, match="--header 2"):
        read("new.csv", "The rows of this week\ntext\n" + QUOTED)
    with pytest.raises(InputError, match="--text"):
        read("new.csv", "id,label\n1,good\n2,bad\n")


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        gzip.compress(LINES.encode()),
        ("id,text\n" + NUMBERED).encode(),
        "".join(f'{{"text": "{text}"}}\n' for text in TEXTS).encode(),
    ],
    ids=["lines", "bom", "utf-16", "gzip", "csv", "jsonl"],
)
def test_standard_input(content):
    assert flat(reader().from_stream(io.BufferedReader(io.BytesIO(content)))) == TEXTS


def test_a_stream_is_answered_before_its_end():
    content = io.BytesIO(b"a few words\n" * 10**6)
    stream = io.BufferedReader(content)
    assert set(next(reader().from_stream(stream))) == {"a few words"}
    assert content.tell() < 2 * 10**6


def test_a_bad_byte_in_a_stream_names_its_line():
    with pytest.raises(InputError, match="line 2: not valid utf-8; give its --encoding"):
        flat(reader().from_stream(io.BufferedReader(io.BytesIO(b"ok\ncaf\xe9 noir\n"))))
