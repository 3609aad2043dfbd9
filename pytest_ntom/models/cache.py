"""Replies kept in SQLite, shared safely by threads and processes."""

import hashlib
import json
import sqlite3
import threading
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pytest_ntom.core.errors import NtomError
from pytest_ntom.core.requests import Generate, Reply, Request

FORMAT = 1
_LOCK_SECONDS = 60
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS replies (
    key BLOB PRIMARY KEY, reply TEXT NOT NULL, checksum INTEGER NOT NULL,
    stored REAL NOT NULL, run TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS claims (
    key BLOB NOT NULL, run TEXT NOT NULL, PRIMARY KEY (key, run)
) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Stored(NamedTuple):
    reply: Reply
    time: float
    in_this_run: bool


def cache_key(identity: str, request: Request) -> bytes:
    """Part of the stored format: a change here loses every reply that users have paid for."""
    asked: list[object]
    if isinstance(request, Generate):
        temperature = None if request.temperature is None else float(request.temperature)
        asked = [request.messages, request.max_tokens, temperature, request.draw, request.one_line]
    else:
        asked = [request.context, request.continuations, request.chat_template]
        asked += ["first token"] * request.first_token
    return hashlib.sha256(json.dumps([identity, *asked]).encode()).digest()


class ReplyCache:
    def __init__(self, folder: Path, run: str = "") -> None:
        """`run` is the same for all the processes of one run."""
        self._path = folder / "replies.sqlite"
        self._run = run or uuid.uuid4().hex
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def get(self, key: bytes) -> Stored | None:
        with self._database() as database:
            row = database.execute(
                "SELECT CAST(reply AS BLOB), checksum, stored, run FROM replies WHERE key = ?",
                (key,),
            ).fetchone()
            if row is None:
                return None
            payload, checksum, stored, run = row
            if not isinstance(payload, bytes) or zlib.crc32(key + payload) != checksum:
                raise sqlite3.DatabaseError("a reply doesn't match its checksum")
        fields = json.loads(payload)
        reply = Reply(**fields | {"logprobs": tuple(fields["logprobs"])})
        return Stored(reply, stored, run == self._run)

    def put(self, key: bytes, reply: Reply) -> None:
        payload = json.dumps({name: getattr(reply, name) for name in reply.__match_args__})
        row = (key, payload, zlib.crc32(key + payload.encode()), time.time(), self._run)
        with self._database() as database:
            database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?)", row)

    def claim(self, key: bytes) -> bool:
        """Whether this process may ask, because no other process of the run is asking now."""
        with self._database() as database:
            query = "INSERT OR IGNORE INTO claims VALUES (?, ?)"
            return database.execute(query, (key, self._run)).rowcount == 1

    def release(self, key: bytes) -> None:
        with self._database() as database:
            database.execute("DELETE FROM claims WHERE key = ? AND run = ?", (key, self._run))

    def release_all(self) -> None:
        """For when a process of the run has died, and may have left claims behind."""
        with self._database() as database:
            database.execute("DELETE FROM claims WHERE run = ?", (self._run,))

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or self._open()
                yield self._connection
            except (OSError, sqlite3.OperationalError) as error:
                raise NtomError(
                    f"The reply cache {self._path} can't be used: {error}. Make sure that the "
                    "disk has room and the folder is writable, or name another with --ntom-cache."
                ) from None
            except sqlite3.DatabaseError as error:
                raise NtomError(
                    f"The reply cache {self._path} is damaged: {error}. "
                    "Move it away, or name another folder with --ntom-cache."
                ) from None

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(
            self._path, timeout=_LOCK_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise NtomError(
                    f"The reply cache {self._path} was written by a newer pytest-ntom. "
                    "Upgrade, or name another folder with --ntom-cache."
                )
            _use_write_ahead_log(database)
            if version < FORMAT:
                database.executescript(_SCHEMA)
        except BaseException:
            database.close()
            raise
        return database


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    """With it a commit survives a killed process, and costs no wait for the disk."""
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = NORMAL")
            return
        except sqlite3.OperationalError as error:
            # SQLite doesn't wait for the lock here, and workers open a new cache together.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
