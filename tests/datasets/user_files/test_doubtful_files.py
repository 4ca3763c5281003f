import csv

import pytest

from termwise.core.errors import InputError
from termwise.datasets.user_files.labelled import read_labelled
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.unlabelled import TextReader
from termwise.text.copies import near_copies


def saved(tmp_path, text, encoding):
    (tmp_path / "own.csv").write_bytes(
        ("text,label\n" + f"{text},a\nfine,b\n" * 9).encode(encoding)
    )
    return tmp_path / "own.csv"


def test_a_latin_code_page_that_passes_for_western_shows_a_word_as_it_was_read(tmp_path):
    with pytest.warns(UserWarning, match="'nedoporuèuji'.*--encoding"):
        read_labelled(saved(tmp_path, "to nedoporučuji nikomu", "cp1250"), ReadOptions())


def test_cyrillic_among_latin_words_is_refused(tmp_path):
    text = "the new Samsung Galaxy phone with its wireless charger очень хороший телефон"
    with pytest.raises(InputError, match="--encoding"):
        read_labelled(saved(tmp_path, text, "cp1251"), ReadOptions())


@pytest.mark.parametrize("first", ["Message, text", "Review, comment"])
def test_a_first_line_of_two_words_for_text_is_a_text(tmp_path, first):
    lines = [first, "this is great, yes it is", "this is bad, no it is not"]
    (tmp_path / "new.txt").write_text("\n".join(lines))
    assert list(TextReader(ReadOptions(), print).from_file(tmp_path / "new.txt")) == [lines]


def test_a_text_that_was_passed_on_is_a_copy():
    texts = ["a fine day", "RT @x: a fine day", "a fine day via @y", "a poor day via @y"]
    assert near_copies(texts).tolist() == [0, 0, 0, 3]


@pytest.mark.parametrize("lines", [3, 4, 7])
@pytest.mark.parametrize("art", ["/\\ C:\\dos \\", "wrapped \\", "'so', he said", "|a|,|b|"])
def test_signs_of_other_quoting_within_posts_of_several_lines_stay_text(tmp_path, art, lines):
    texts = [f"post {number}\n" + f"{art}\n" * (lines - 2) + "bye" for number in range(1500)]
    with (path := tmp_path / "posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip(texts, "ab" * 750, strict=True)])
    assert list(read_labelled(path, ReadOptions()).documents.texts) == texts
