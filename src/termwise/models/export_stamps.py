"""Tell the files that `export` wrote, and may replace, from those that a user added or edited."""

import re
import zlib
from pathlib import Path

_STAMP = "# Written by `termwise export`. Checksum of the rest: {:08x}\n"
# Of the two files that release 0.1.0 wrote for users to read, without the package's name.
_RELEASED_CHECKSUMS = {"pyproject.toml": 0x0EE0DE08, "__init__.py": 0xCF1E7DBB}


def stamped(text: str) -> str:
    """Return `text` below a comment with its checksum."""
    return _STAMP.format(zlib.crc32(text.encode())) + text


def unchanged_files(folder: Path, name: str) -> set[Path]:
    """Return the files, relative to `folder`, that are still as an export of `name` wrote them."""
    paths = [*folder.glob("pyproject.toml"), *(folder / name).rglob("*.py")]
    texts = {
        path.relative_to(folder): path.read_text(encoding="utf-8", errors="replace")
        for path in paths
        if path.is_file()
    }
    migrate(texts, name)
    return {path for path, text in texts.items() if text == stamped(text.partition("\n")[2])}


def migrate(texts: dict[Path, str], name: str) -> None:
    """Stamp the `texts` that release 0.1.0 wrote, which stamped none."""
    is_released = False
    for path in texts.keys() & {Path("pyproject.toml"), Path(name, "__init__.py")}:
        nameless = re.sub(rf'\b{name}(?="|\.\*|\._termwise| = \["model)', "", texts[path])
        if zlib.crc32(nameless.encode()) == _RELEASED_CHECKSUMS[path.name]:
            texts[path], is_released = stamped(texts[path]), True
    for path in texts if is_released else ():
        if path.is_relative_to(Path(name, "_termwise")):
            texts[path] = stamped(texts[path])
