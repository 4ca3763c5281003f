"""What an encoder has read, kept in the user's cache so that no text is encoded twice."""

import logging
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from hashlib import blake2b

import numpy as np
from platformdirs import user_cache_path
from tqdm import tqdm

from termwise.algorithms.embeddings.encoder import Encoder
from termwise.core.errors import InputError
from termwise.core.privacy import OWNER
from termwise.text.corpus import batches

# About a second of work, which is all that a kill can lose.
_CHARACTERS_PER_SAVE = 10_000
_CHARACTERS_WORTH_A_NOTICE = 15_000
_SECONDS_BETWEEN_NOTICES = 10
_KEYS_PER_LOOKUP = 500
_SECONDS_TO_WAIT_FOR_OTHERS = 600


def cached_vectors(encoder: Encoder, texts: Sequence[str], noun: str) -> np.ndarray:
    """Return texts × dimensions float16 vectors, encoding only the texts that the cache lacks.

    `noun` names the texts in the progress bar, such as "words".
    """
    folder = user_cache_path("termwise") / "encoded"
    path = folder / f"{encoder.checksum}-1.sqlite"
    keys = {text: _key(text) for text in texts}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # It gathers vectors of all the user's texts, however private.
        folder.chmod(OWNER)
        path.touch(0o600)
        with closing(sqlite3.connect(path, _SECONDS_TO_WAIT_FOR_OTHERS)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, row BLOB)")
            rows = _stored(database, list(keys.values()))
            if missing := [text for text, key in keys.items() if key not in rows]:
                rows |= _encode(database, encoder, missing, noun)
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"{path}: cannot keep the encoder's vectors here ({error}). If the file is damaged, "
            "delete it; XDG_CACHE_HOME moves it."
        ) from error
    values = np.frombuffer(b"".join(rows[keys[text]] for text in texts), np.float16)
    return values.reshape(len(texts), -1 if texts else 0)


def _key(text: str) -> bytes:
    """Return the hash under which a text's vector is stored. The text itself never is."""
    return blake2b(text.encode(errors="replace"), digest_size=16).digest()


def _stored(database: sqlite3.Connection, keys: Sequence[bytes]) -> dict[bytes, bytes]:
    """Return, by key, the bytes of the vectors that the database has for these keys."""
    rows: dict[bytes, bytes] = {}
    for start in range(0, len(keys), _KEYS_PER_LOOKUP):
        batch = keys[start : start + _KEYS_PER_LOOKUP]
        placeholders = ",".join("?" * len(batch))
        rows.update(
            database.execute(f"SELECT key, row FROM vectors WHERE key IN ({placeholders})", batch)
        )
    return rows


def _encode(
    database: sqlite3.Connection, encoder: Encoder, texts: Sequence[str], noun: str
) -> dict[bytes, bytes]:
    """Encode and store the texts, a batch at a time, and return their vectors' bytes by key."""
    logger = logging.getLogger(__name__)
    if sum(map(len, texts)) >= _CHARACTERS_WORTH_A_NOTICE:
        logger.info("encoding %s %s, once", f"{len(texts):,}", noun)
    rows: dict[bytes, bytes] = {}
    last_notice = time.monotonic()
    with tqdm(
        desc="encoding", total=len(texts), leave=False, unit=f" {noun}", delay=1, disable=None
    ) as bar:
        for batch in batches(texts, _CHARACTERS_PER_SAVE):
            keys = list(map(_key, batch))
            # Another process may be encoding the same texts.
            already_stored = _stored(database, keys)
            if new_texts := [
                text for text, key in zip(batch, keys, strict=True) if key not in already_stored
            ]:
                vectors = map(np.ndarray.tobytes, encoder.encode(new_texts).astype(np.float16))
                with database:
                    entries = zip(map(_key, new_texts), vectors, strict=True)
                    database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", entries)
            rows |= _stored(database, keys)
            bar.update(len(batch))
            # A file or a pipe shows no bar.
            if bar.disable and time.monotonic() - last_notice >= _SECONDS_BETWEEN_NOTICES:
                logger.info("encoded %s of %s %s", f"{len(rows):,}", f"{len(texts):,}", noun)
                last_notice = time.monotonic()
    return rows
