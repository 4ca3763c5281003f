"""Tell the files that `export` wrote, and may replace, from those that a user added or edited."""

import re
import zlib
from pathlib import Path

_STAMP = "# Written by `termwise export`. Checksum of the rest: {:08x}\n"
# The checksums of the files that release 0.1.0 wrote, without the package's name.
_RELEASED_CHECKSUMS = """
051761db 0b6b97b6 0ee0de08 14d3c858 16f8f275 18bce3f4 1dea531e 1f3c9b36 24169d8f 2c7ce225 32eb7449
37e431ad 38e56881 3a3debfe 3fac02c4 41298590 52094152 548b3f60 557dbf05 59104fa4 717e761b 72cb6753
73aaac7a 7694374b 85422e2c 92d7bcb7 938b30b9 abb62bbd b84c5a44 b9a92142 bbe4e0a5 bdd1b8b0 bfd46b2d
c2385ea0 c6b4ed39 cf1e7dbb dc9865a8 df90b972
"""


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
    for path, text in texts.items():
        follows = r'"|\.\*| = \["model' if path.suffix == ".toml" else r"\._termwise"
        nameless = re.sub(rf"\b{name}(?={follows})", "", text)
        if f"{zlib.crc32(nameless.encode()):08x}" in _RELEASED_CHECKSUMS.split():
            texts[path] = stamped(text)
