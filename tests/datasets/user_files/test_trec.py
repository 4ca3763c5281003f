import pytest

from termwise.core.errors import InputError
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.searchable import read_searchable

OPEN_TAGS = """
<top>
<head> Tipster Topic Description
<num> Number: 051
<title> Topic: Cats &amp;
  dogs

<desc> Description:
How pets get along.
</top>

<top>
<num> Number: 52
<title> Engines
<desc> Description: Why they fail.
</top>
"""
ONE_LINE = (
    "<top><num>51</num><title>Cats & dogs</title></top>"
    "<top><num>52</num><title>Engines</title></top>"
)
XML = """<?xml version="1.0"?>
<topics task="any">
  <topic number="51" type="faceted">
    <query>Cats &amp; dogs</query>
    <question>How pets get along.</question>
  </topic>
  <topic number="52"><query>Engines</query></topic>
</topics>
"""
DOCUMENTS = """<DOC>
<DOCNO> A-1 </DOCNO>
<DOCID> 17 </DOCID>
<HEADLINE><P>Pets</P></HEADLINE>
<TEXT>
Cats sleep 12 < 16 hours.
</TEXT>
</DOC>
<DOC>
<DOCNO>A-2</DOCNO>
<DOCHDR>
Content-Type: text/html
</DOCHDR>
Engines fail.
</DOC>
"""
READ = {"A-1": "Pets Cats sleep 12 < 16 hours.", "A-2": "Engines fail."}


def by_id(path, queries=False, **options):
    rows = read_searchable(path, ReadOptions(**options), None, print, queries=queries)
    return dict(zip(rows.ids, rows.texts, strict=True))


@pytest.mark.parametrize("content", [OPEN_TAGS, ONE_LINE, XML], ids=["open", "one line", "xml"])
def test_a_topic_is_one_query(tmp_path, content):
    (tmp_path / "topics").write_text(content)
    assert by_id(tmp_path / "topics", queries=True) == {"51": "Cats & dogs", "52": "Engines"}


def test_another_field_of_a_topic_can_be_the_query(tmp_path):
    (tmp_path / "topics").write_text(OPEN_TAGS)
    assert by_id(tmp_path / "topics", True, text="desc")["51"] == "How pets get along."


def test_documents_in_a_file_or_a_folder(tmp_path):
    (tmp_path / "first").write_text(DOCUMENTS)
    assert by_id(tmp_path / "first") == READ
    (tmp_path / "second").write_text(DOCUMENTS.replace("A-", "B-"))
    (tmp_path / "README").write_text("about these files")
    assert list(by_id(tmp_path)) == ["A-1", "A-2", "B-1", "B-2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (DOCUMENTS[:-8], "line 9: this <doc> is never closed"),
        (DOCUMENTS.replace("</DOC>", "", 1), "line 1: this <doc> is never closed"),
        (DOCUMENTS.replace("A-2", ""), "line 9: this <doc> has no number"),
        ('<?xml version="1.0"?>\n<rows>\n<row>one</row>\n</rows>\n', "is in XML"),
        (".I 001\n.W\nwhat is lift\n.I 002\n.W\nwhat is drag\n", "is in SMART's format"),
    ],
    ids=range(5),
)
def test_what_cannot_be_read_is_no_text_a_line(tmp_path, content, message):
    (tmp_path / "all").write_text(content)
    with pytest.raises(InputError, match=message):
        by_id(tmp_path / "all")
