"""The output folder: what is in it, whose it is, and which of its files count.

    pipeline.json    what the folder was started with
    rows/            Parquet, and Spark's list of the finished files in _spark_metadata/
    checkpoint/      Spark's offsets, and the events that it remembers
    lookup.parquet   the lookup table as the latest run read it
    orphans/         files of batches that never finished

Nothing here deletes anything.
"""

import fcntl
import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow.parquet

from listenerlab.errors import BadInput, LabError
from listenerlab.stack.atomic import write_atomically

FORMAT = 1
# What cannot change once a batch has begun, and how a message calls it.
_FIXED = {
    "cluster_id": "the cluster",
    "topic": "the topic",
    "topic_id": "an earlier topic of the same name, with the id",
    "schema": "the schema",
    "key": "the key",
    "sequence": "the sequence",
    "join_on": "a join on",
    "lookup_columns": "the lookup columns",
}
_HARMLESS = {".lock", ".DS_Store", "lost+found"}
_START_ANEW = "Nothing was changed. To start from the beginning, give a new output folder."

_MAY_GROW = "You may add nullable fields, but the others must keep their names, types and order."


class Folder:
    def __init__(self, path: str | Path) -> None:
        if "://" in str(path):
            raise BadInput(
                f"The output folder cannot be a URL such as {str(path).partition('://')[0]}://.",
                "Give a path. On a cluster, every machine must have it mounted in the same place.",
            )
        self.path = Path(path).expanduser().absolute()
        if set(str(self.path)) & set("*?[]{}\\"):
            raise BadInput(
                f"Spark would read {self.path} as a pattern.",
                "Choose an output folder with none of * ? [ ] { } \\ in its path.",
            )
        self.rows = self.path / "rows"
        self.checkpoint = self.path / "checkpoint"
        self.lookup = self.path / "lookup.parquet"
        self.manifest = self.path / "pipeline.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder for one run. The lock ends with the process, however that ends."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            names = {entry.name for entry in self.path.iterdir() if not entry.match(".*.partial")}
            others = sorted(names - _HARMLESS)
            if others and self.manifest.name not in others:
                raise BadInput(
                    f"{self.path} holds other files, such as {others[0]}, and no pipeline.json.",
                    "Nothing was changed. Give a new or empty output folder.",
                )
            lock = (self.path / ".lock").open("a")
        except OSError as error:
            raise BadInput(
                f"Cannot use {self.path} as the output folder: {error.strerror}.",
                "Give a folder that you can write to.",
            ) from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise LabError(
                    f"Another run is writing to {self.path}.", "Wait for it to end, or stop it."
                ) from None
            yield

    def recorded(self) -> dict[str, Any]:
        """What pipeline.json says."""
        try:
            found = dict(json.loads(self.manifest.read_bytes()))
            newer = found["format"] > FORMAT
            if not newer:
                return {name: found[name] for name in _FIXED}
        except OSError as error:
            raise BadInput(
                f"Cannot read {self.manifest}: {error.strerror}.",
                "Give the folder that the pipeline wrote to.",
            ) from None
        except (ValueError, KeyError, TypeError):
            raise BadInput(f"{self.manifest} is damaged.", _START_ANEW) from None
        raise BadInput(
            f"{self.path} was written by a newer listenerlab, in format {found['format']}.",
            "Nothing was changed. Upgrade listenerlab.",
        )

    def claim(
        self, facts: Mapping[str, object], may_replace: Callable[[str], bool] = lambda _: False
    ) -> None:
        """Record `facts`, or refuse if the folder has been started with others.

        If the recorded schema differs, `may_replace` gets it and says whether the new one will do.
        """
        recorded = self.recorded() if self.manifest.exists() else {}
        begun, written, done = (
            max(_log(log), default=-1)
            for log in (self._offsets, self._sink_log, self.checkpoint / "commits")
        )
        if max(begun, written, done) < 0:
            # Nothing has been read, so a first attempt with a wrong option binds nobody.
            self._record(facts)
            return
        for name, called in _FIXED.items():
            is_schema = name == "schema"
            if recorded[name] != facts[name] and not (is_schema and may_replace(recorded[name])):
                raise BadInput(
                    f"The checkpoint in {self.path.name}/ belongs to {called} {recorded[name]!r}. "
                    f"This run has {facts[name]!r}.",
                    f"{_MAY_GROW} {_START_ANEW}" if is_schema else _START_ANEW,
                )
        # Spark would not notice. It would skip batches that it takes to be written already.
        if not done <= written <= begun <= done + 1:
            raise BadInput(
                f"In {self.path}, rows/ lists {written + 1} batches and checkpoint/ has finished "
                f"{done + 1}. Part of one was removed or replaced.",
                f"Restore both from the same moment. {_START_ANEW}",
            )
        if recorded["schema"] != facts["schema"]:
            self._record(facts)

    def _record(self, facts: Mapping[str, object]) -> None:
        write_atomically(self.manifest, json.dumps({"format": FORMAT, **facts}, indent=2) + "\n")

    def check_clock(self, horizon: int) -> None:
        """Refuse if new rows would be behind the watermark, where Spark drops them unseen."""
        if notes := _log(self._offsets):
            try:
                note = json.loads(notes[max(notes)].read_text().splitlines()[1])
                floor = max(note["batchWatermarkMs"], note["batchTimestampMs"] - horizon * 1000)
            except (ValueError, LookupError):
                raise BadInput(f"{notes[max(notes)]} is damaged.", _START_ANEW) from None
            if (behind := floor / 1000 - time.time()) >= 0:
                raise LabError(
                    "This machine's clock is behind the checkpoint, so Spark would drop new "
                    "records as late.",
                    f"Correct the clock, or wait {behind + 1:.0f} s. Nothing was changed.",
                )

    def remembers_events(self) -> bool:
        return any(self.checkpoint.glob("state/*/*/[0-9]*"))

    def committed(self) -> list[Path]:
        """The files of finished batches, oldest batch first."""
        entries = _log(self._sink_log)
        # Every tenth entry is a compaction, which repeats all before it.
        start = max((n for n, path in entries.items() if path.suffix == ".compact"), default=0)
        try:
            lines = [
                line
                for number in range(start, max(entries, default=-1) + 1)
                for line in entries[number].read_text().splitlines()[1:]
            ]
            # Only the name is used, so this still works after the folder has been moved.
            files = [self.rows / json.loads(line)["path"].rpartition("/")[2] for line in lines]
        except (OSError, ValueError, KeyError):
            raise LabError(f"{self._sink_log} is damaged.", "Restore it from a backup.") from None
        if missing := next((file for file in files if not file.exists()), None):
            raise LabError(
                f"{missing} was written, but is not there.",
                "Restore it. On a cluster, check that every machine shares the output folder.",
            )
        return files

    def set_orphans_aside(self) -> None:
        """Move the files of unfinished batches to where no reader of rows/ will count them."""
        for orphan in set(self.rows.glob("part-*.parquet")) - set(self.committed()):
            (self.path / "orphans").mkdir(exist_ok=True)
            for file in (orphan, orphan.with_name(f".{orphan.name}.crc")):
                if file.exists():
                    file.rename(self.path / "orphans" / file.name)

    @property
    def _offsets(self) -> Path:
        return self.checkpoint / "offsets"

    @property
    def _sink_log(self) -> Path:
        return self.rows / "_spark_metadata"


def committed_files(out: str | Path) -> list[Path]:
    """The Parquet files in a pipeline's folder that hold each row exactly once, oldest first.

    Give these to any reader but Spark. A bare `rows/*.parquet` also matches unfinished batches.
    """
    folder = Folder(out)
    folder.recorded()
    return folder.committed()


def read_rows(out: str | Path) -> pyarrow.Table:
    """The rows of `committed_files`, with every column that any of them has.

    Most readers take the first file's columns, and so miss a field that was added later.
    """
    tables = [pyarrow.parquet.ParquetFile(file).read() for file in committed_files(out)]
    return pyarrow.concat_tables(tables or [pyarrow.table({})], promote_options="permissive")


def _log(folder: Path) -> dict[int, Path]:
    """One of Spark's logs, by batch number."""
    named = ((path.name.removesuffix(".compact"), path) for path in folder.glob("[0-9]*"))
    return {int(name): path for name, path in named if name.isdecimal()}
