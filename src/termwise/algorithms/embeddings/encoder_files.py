"""Find an encoder's files, in a folder or on the Hugging Face hub."""

import re
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

from termwise.core.errors import InputError

# Returns the file of this relative name, or None if the encoder has none.
Find = Callable[[str], Path | None]

# In ONNX's protobuf, a tensor's key "location", the value's tag, and its length as a varint.
_LOCATION = re.compile(rb"\n\x08location\x12([\x00-\x7f]|[\x80-\xff][\x00-\x7f])")


def in_folder(folder: Path) -> Find:
    """Return the function that gives the path of a file in `folder`, or None if it is absent."""
    return lambda file: folder / file if (folder / file).is_file() else None


def on_hub(model: str, revision: str | None) -> Find:
    """Return the function that downloads a file of this hub model once, and gives its path.

    It gives None if the model has no such file, and raises an error if that cannot be known.
    """
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    def find(file: str) -> Path | None:
        try:
            return Path(hf_hub_download(model, file, revision=revision))
        except LocalEntryNotFoundError as error:
            # To go on without a config that exists would give wrong vectors. A mirror's 404, or a
            # note in the cache, says that there is none.
            response = getattr(error.__cause__, "response", None)
            is_absent = response is not None and response.status_code == HTTPStatus.NOT_FOUND
            if not is_absent and try_to_load_from_cache(model, file, revision=revision) is None:
                raise InputError(
                    f"{model}: the Hugging Face hub cannot be reached, and its cache lacks {file}. "
                    "Go online, or name a folder that holds the encoder."
                ) from None
        except EntryNotFoundError:
            pass
        return None

    return find


def external_weights(graph: Path) -> list[str]:
    """Return the names, relative to this ONNX file, of the files in which it keeps weights."""
    content = graph.read_bytes()
    names = set()
    for entry in _LOCATION.finditer(content):
        # A varint has 7 bits in each byte, the lowest first.
        length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(entry[1]))
        names.add(content[entry.end() : entry.end() + length].decode())
    return sorted(names)
