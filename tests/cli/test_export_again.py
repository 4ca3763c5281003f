"""An export over an earlier one."""

import shutil
import stat
import tomllib
from pathlib import Path

import pytest
from packaging.version import Version

from termwise.cli.main import main
from termwise.models.export_stamps import stamped

MODELS = Path(__file__).parents[1] / "models" / "fixtures"
RELEASED = Path(__file__).with_name("released_export")
EDITABLE = {"package/pyproject.toml": "pyproject.txt", "package/tickets/__init__.py": "init.txt"}


def export(model):
    return main(["export", str(model), "--out=package", "--name=tickets"])


def add(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with Path(path).open("a") as file:
        file.write(text)


def version():
    return Version(tomllib.loads(Path("package/pyproject.toml").read_text())["project"]["version"])


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True, params=["today's", "released"])
def earlier_export(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = (RELEASED / "module.txt").read_text()
    if request.param == "released":
        for path, name in EDITABLE.items():
            add(path, (RELEASED / name).read_text())
        add("package/tickets/_termwise/models/__init__.py", module)
        shutil.copyfile(MODELS / "bow-1.zip", "package/tickets/model.zip")
    else:
        assert export(MODELS / "bow-1.zip") == 0
        module = stamped(module)
    add("package/tickets/_termwise/retired.py", module)


def test_the_model_and_version_are_new_and_what_the_user_added_stays():
    added = ["README.md", "tickets/rules.py", "tickets/_termwise/mine.py", "build/notes.txt"]
    for path in (*added, "build/lib/tickets/model.zip"):
        add(f"package/{path}", "mine")
    before = version()
    assert export(MODELS / "lsa-1.zip") == 0
    assert version() > before
    assert Path("package/tickets/model.zip").read_bytes() == (MODELS / "lsa-1.zip").read_bytes()
    assert {Path("package", path).read_text() for path in added} == {"mine"}
    for outdated in ("tickets/_termwise/retired.py", "build/lib/tickets/model.zip"):
        assert not Path("package", outdated).exists()


@pytest.mark.parametrize("path", EDITABLE)
def test_an_edited_file_is_not_replaced(path, capsys):
    add(path, "# mine\n")
    before = contents()
    assert export(MODELS / "lsa-1.zip") == 2
    assert f"{path} is not as termwise wrote it" in capsys.readouterr().err
    assert contents() == before


def test_a_private_model_makes_the_package_private():
    Path(shutil.copyfile(MODELS / "lsa-1.zip", "private.zip")).chmod(0o600)
    assert export("private.zip") == 0
    modes = [stat.S_IMODE(Path(p).stat().st_mode) for p in ("package", "package/tickets/model.zip")]
    assert modes == [0o700, 0o600]
