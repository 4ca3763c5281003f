# ruff: noqa: RUF001
import pytest

from termwise.core.errors import InputError
from termwise.datasets.user_files.labelled import read_labelled
from termwise.datasets.user_files.options import ReadOptions

CZECH = "Zboží přišlo pozdě a obsluha nebyla vůbec příjemná"
TURKISH = "Ürün çok geç geldi ve satıcı hiç yardımcı olmadı"
RUSSIAN = "Очень хороший телефон и доставка была быстрой"
GERMAN = "Die Qualität ist schön aber die Größe stört"
JAPANESE = "配送がとても早くて品質も良かったです"
SAVED = [
    ("cp1250", CZECH),
    ("iso8859-2", CZECH),
    ("cp1250", "Obsługa była bardzo miła a przesyłka dotarła w porządku"),
    ("cp1250", "A szállítás gyors volt és a minőség is kitűnő"),
    ("cp1254", TURKISH),
    ("cp1251", RUSSIAN),
    ("cp1251", "the new phone with its wireless charger очень хороший телефон"),
    ("koi8-r", RUSSIAN),
    ("cp1252", GERMAN),
    ("cp1252", "I don’t think that it’s worth £5 – sorry"),
    ("mac_roman", GERMAN),
    ("mac_roman", "Un café très agréable à côté de la forêt"),
    ("cp850", GERMAN),
    ("cp1253", "Η παράδοση ήταν γρήγορη και η ποιότητα πολύ καλή"),
    ("cp1255", "השירות היה מצוין והמשלוח הגיע מהר מאוד"),
    ("cp1256", "الخدمة ممتازة والطعام لذيذ"),
    ("cp932", JAPANESE),
    ("euc_jp", JAPANESE),
    ("cp949", "배송이 빠르고 품질도 아주 좋았습니다"),
    ("gbk", "味道很好而且送餐也很快"),
    ("big5", "味道很好而且送餐也很快"),
    *(
        (name, "so good " + "\U0001f600" * 20)
        for name in ("utf-8", "utf-16", "utf-16-le", "utf-32")
    ),
]


def saved(folder, texts, encoding):
    rows = "".join(f"{text},{'ab'[number % 2]}\n" for number, text in enumerate(texts))
    (folder / "rows.csv").write_bytes(f"text,label\n{rows}".encode(encoding))
    return folder / "rows.csv"


def texts_in(path, **options):
    return read_labelled(path, ReadOptions(**options)).documents.texts


@pytest.mark.parametrize("plain_rows", [0, 300])
@pytest.mark.parametrize(("encoding", "text"), SAVED)
def test_an_encoding_is_detected_however_late_it_shows(tmp_path, encoding, text, plain_rows):
    texts = ["these are some plain words " * 30] * plain_rows + [text] * 4
    assert texts_in(saved(tmp_path, texts, encoding)) == texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32", "cp932"])
def test_a_sample_may_end_inside_a_character(tmp_path, encoding):
    texts = [JAPANESE * 20 + "\U0001f600" * 99 * (encoding != "cp932")] * 400
    assert texts_in(saved(tmp_path, texts, encoding)) == texts


def test_each_file_of_a_folder_has_its_encoding(tmp_path):
    for encoding, text in (("cp1250", CZECH), ("cp1254", TURKISH), ("utf-8", RUSSIAN)):
        (tmp_path / encoding).mkdir()
        for name in ("1.txt", "2.txt"):
            (tmp_path / encoding / name).write_bytes(text.encode(encoding))
    assert texts_in(tmp_path)[::2] == [CZECH, TURKISH, RUSSIAN]


def test_the_flag_overrules_detection_and_is_checked(tmp_path):
    path = saved(tmp_path, [GERMAN] * 4, "cp437")
    assert texts_in(path, encoding="cp437") == [GERMAN] * 4
    with pytest.raises(InputError, match="line 2: not valid utf-8"):
        texts_in(path, encoding="utf-8")


def test_the_sms_collection_is_western(mirror):
    sms = read_labelled(mirror / "extra" / "sms-spam.csv", ReadOptions())
    assert "windows-1252" in sms.description
    assert sum(text.count("£") for text in sms.documents.texts) == 329


def test_a_file_that_mixes_encodings_is_refused_however_late_it_shows(tmp_path):
    path = saved(tmp_path, ["these are some plain words " * 30] * 1400 + [CZECH] * 4, "utf-8")
    path.write_bytes(path.read_bytes() + b"caf\xe9 noir,a\n")
    with pytest.raises(InputError, match="line 1406: not valid utf-8"):
        texts_in(path)


@pytest.mark.parametrize("end", [b"", b"\x1a", b"\0" * 9])
def test_plain_ascii_is_utf_8_whatever_its_control_characters(tmp_path, end):
    texts = ["a \x1b[31mred\x1b[0m line of a log"] * 4
    path = saved(tmp_path, texts, "ascii")
    path.write_bytes(path.read_bytes() + end)
    assert texts_in(path) == texts
