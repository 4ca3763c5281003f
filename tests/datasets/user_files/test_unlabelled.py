import gzip
import io
import json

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


COMMAS = ["Question, please", "What is it, then?", '"Fine", she said', "Well, about 1,000"]


def test_sentences_with_commas_are_not_cut(read):
    assert read("new.txt", "\n".join(COMMAS)) == COMMAS
    sentences = ["Well, it was a fine day", "No, it rained all the way", "Yes, we had a good time"]
    for lines in (sentences, [COMMAS[0], *sentences]):
        with pytest.raises(InputError, match="--format table or --format lines"):
            read("new.csv", "\n".join(lines))
        assert read("new.csv", "\n".join(lines), format="lines") == lines


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("new.csv", "id\n1\n2\n"),
        ("new.txt", "id\na1\nb2\n"),
        ("new.csv", "ticket_id\nAB-1\nAB-2\n"),
        ("new.csv", "17\n18\n19\n"),
        ("new.csv", "id,score\nabc,1\ndef,2\n"),
        ("new.jsonl", '{"id": 1}\n{"id": 2}\n'),
    ],
)
def test_identifiers_are_no_texts(read, name, content):
    with pytest.raises(InputError, match=r"no column looks like text.*--text"):
        read(name, content)
    assert read(name, content, text="1")


def test_a_model_of_several_columns_needs_them_all(tmp_path):
    def read(content, **options):
        (tmp_path / "new.csv").write_text(content)
        own = TextReader(ReadOptions(**options), lambda note: None, ["subject", "body"])
        return flat(own.from_file(tmp_path / "new.csv"))

    assert read("Body,Subject\nit broke,Help\n") == ["Help\nit broke"]
    assert read("id,text\n1,it broke\n") == ["it broke"]
    with pytest.raises(InputError, match="learned from 'subject' and 'body'"):
        read("id,body\n1,it broke\n")
    assert read("id,body\n1,it broke\n", text="body") == ["it broke"]


class Pipe(io.RawIOBase):
    """Gives `size` bytes at a time."""

    def __init__(self, content, size):
        self.content, self.size = io.BytesIO(content), size

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.content.readinto(memoryview(buffer)[: self.size])


def piped(content, size=2**16, **options):
    return flat(reader(**options).from_stream(io.BufferedReader(Pipe(content, size))))


JSONL = "".join(f'{{"id": 1, "review": "{text}"}}\n' for text in TEXTS)
STREAMS = {
    "lines": LINES.encode(),
    "bom": LINES.encode("utf-8-sig"),
    "utf-16": LINES.encode("utf-16"),
    "gzip": gzip.compress(LINES.encode()),
    "csv": ("id,review\n" + NUMBERED).encode(),
    "csv, odd name": ("id,remark\n" + NUMBERED).encode(),
    "csv, excel hint": ("sep=,\nid,review\n" + NUMBERED).encode(),
    "tsv": "".join(f"{number}\t{text}\n" for number, text in enumerate(TEXTS)).encode(),
    "jsonl": JSONL.encode(),
    "json": json.dumps([{"text": text} for text in TEXTS], indent=2).encode(),
    "json strings": json.dumps(TEXTS).encode(),
    "fasttext": "".join(f"__label__a {text}\n" for text in TEXTS).encode(),
}


@pytest.mark.parametrize("size", [1, 10, 2**16])
@pytest.mark.parametrize("form", STREAMS)
def test_a_stream_reads_alike_however_it_arrives(form, size):
    assert piped(STREAMS[form], size) == TEXTS


@pytest.mark.parametrize("size", [1, 2**16])
def test_a_header_below_answered_lines_is_refused(size):
    assert piped("\n".join(COMMAS).encode(), size) == COMMAS
    content = ("New rows\nid,text\n" + NUMBERED).encode()
    with pytest.raises(InputError, match=r"line 2: a table starts.*--format table"):
        piped(content, size)
    assert piped(content, size, format="table") == TEXTS
    assert flat(reader().from_stream(io.BufferedReader(io.BytesIO(content)))) == TEXTS


@pytest.mark.parametrize("line", [b"a few words\n", b'{"id": 1, "text": "a few words"}\n'])
def test_a_line_is_answered_before_the_next_is_read(line):
    pipe = Pipe(line * 9, len(line))
    assert next(reader().from_stream(io.BufferedReader(pipe))) == ["a few words"]
    assert pipe.content.tell() == len(line)


def test_every_record_is_answered_and_no_blank_line(read):
    content = '{"text": "a"}\n\n{"text": ""}\n{}\n{"Text": "b"}\n'
    assert read("new.jsonl", content) == piped(content.encode()) == ["a", "", "", "b"]


@pytest.mark.parametrize("size", [1, 2**16])
@pytest.mark.parametrize("start", [[], ["plain words come first"] * 12])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Zboží přišlo pozdě a obsluha nebyla vůbec příjemná"),
        ("cp1254", "Ürün çok geç geldi ve satıcı hiç yardımcı olmadı"),  # noqa: RUF001
        ("gbk", "一直没有送到而且味道也不好"),
    ],
)
def test_a_code_page_on_a_pipe_is_detected(encoding, text, start, size):
    lines = [*start, text, text]
    assert piped("\r\n".join(lines).encode(encoding), size) == lines


@pytest.mark.parametrize("size", [1, 2**16])
def test_a_stream_that_mixes_encodings_names_the_line(size):
    with pytest.raises(InputError, match=r"line 3: not valid utf-8. Give its --encoding"):
        piped("ok\ndéjà vu\n".encode() + b"caf\xe9 noir\n", size)
    assert piped(b"ok\ncaf\xe9 noir\n", size, encoding="cp1251") == ["ok", "cafй noir"]
