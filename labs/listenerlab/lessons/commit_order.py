"""Holds what B has applied against what A has committed, with no help from Debezium."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from listenerlab.lessons.databases import rows, value

if TYPE_CHECKING:
    from listenerlab import Stack

# A row as test_decoding prints it. An UPDATE has two: the old one, then the new one.
_ROW = re.compile(r"id\[bigint\]:(-?\d+) account\[text\]:'(?:[^']|'')*' amount\[numeric\]:(\S+)")
_STATEMENT = re.compile(r"table public\.payments: (INSERT|UPDATE|DELETE): ")
_COMMIT = re.compile(r"COMMIT \d+ \(at (.+)\)")
_OPS = {"INSERT": "c", "UPDATE": "u", "DELETE": "d"}
_TABLE = "SELECT id, (account, amount, note, paid_at)::text AS rest FROM payments"


class Change(NamedTuple):
    op: str
    id: int
    amount: str


class Write(NamedTuple):
    """One transaction in B, which is one task in Spark. Times are seconds since 1970."""

    sender: str
    changes: int
    begun: float
    ended: float
    oldest: float
    """When A committed the oldest of its changes."""

    @property
    def lag(self) -> float:
        return self.ended - self.oldest


@dataclass(frozen=True)
class Comparison:
    """A change is out of order if B applied it after one that A committed later."""

    changes: int
    lost: int
    doubled: int
    out_of_key_order: int
    out_of_commit_order: int


def compare(committed: Sequence[Change], applied: Sequence[Change]) -> Comparison:
    """`doubled` counts whatever B has applied more often than A committed it."""
    places = {change: place for place, change in enumerate(_numbered(committed))}
    arrived = [(c[0].id, places[c]) for c in _numbered(applied) if c in places]
    by_key = defaultdict(list)
    for key, place in arrived:
        by_key[key].append(place)
    return Comparison(
        changes=len(committed),
        lost=len(committed) - len(arrived),
        doubled=len(applied) - len(arrived),
        out_of_key_order=sum(map(_overtaken, by_key.values())),
        out_of_commit_order=_overtaken(place for _, place in arrived),
    )


def differing_rows(stack: "Stack", database: str) -> list[int]:
    """The ids of the payments that are not the same in A and in B."""
    a = {(row["id"], row["rest"]) for row in rows(stack, "db-a", _TABLE)}
    b = {(row["id"], row["rest"]) for row in rows(stack, "db-b", _TABLE, database)}
    return sorted({key for key, _ in a ^ b})


class Witness:
    """Reads A's log through a slot of its own. Make it while B's `database` is up to date.

    The slot uses test_decoding, which comes with PostgreSQL and prints changes in commit order.
    """

    def __init__(self, stack: "Stack", database: str) -> None:
        self._stack, self._database, self._slot = stack, database, f"witness_{database}"
        self.close()
        slot = f"pg_create_logical_replication_slot('{self._slot}', 'test_decoding')"
        rows(stack, "db-a", f"SELECT * FROM {slot}")
        last = value(stack, "db-b", "SELECT coalesce(max(arrival), 0) FROM history", database)
        self._history = f"history WHERE arrival > {last}"

    def committed(self) -> list[Change]:
        return [change for line in self._log() for change in _changes(line)]

    def commit_times(self) -> list[float]:
        """For each change, when A committed it, in seconds since 1970."""
        times: list[float] = []
        waiting = 0
        for line in self._log():
            waiting += len(list(_changes(line)))
            if commit := _COMMIT.fullmatch(line):
                times += [datetime.fromisoformat(commit[1]).timestamp()] * waiting
                waiting = 0
        return times

    def applied(self) -> list[Change]:
        query = f"SELECT op, id, amount::text FROM {self._history} ORDER BY arrival"
        return [Change(**row) for row in rows(self._stack, "db-b", query, self._database)]

    def writes(self) -> list[Write]:
        query = f"""
            SELECT host(sent_by) AS sender, extract(epoch FROM begun_at) AS begun,
                extract(epoch FROM pg_xact_commit_timestamp(xmin)) AS ended,
                extract(epoch FROM min(committed_at)) AS oldest, count(*) AS changes
            FROM {self._history} GROUP BY 1, 2, 3 ORDER BY 3"""
        return [Write(**row) for row in rows(self._stack, "db-b", query, self._database)]

    def catch_up(self, timeout: float = 180) -> None:
        """Return once B has applied as many changes as A has committed by now."""
        wanted, query = len(self.committed()), f"SELECT count(*) FROM {self._history}"
        self._stack.wait_until(
            f"{wanted} changes in B",
            lambda: value(self._stack, "db-b", query, self._database) >= wanted,
            timeout,
        )

    def compare(self) -> Comparison:
        return compare(self.committed(), self.applied())

    def close(self) -> None:
        """Drop the slot, for which A would otherwise keep its log."""
        ours = f"pg_replication_slots WHERE slot_name = '{self._slot}'"
        rows(self._stack, "db-a", f"SELECT pg_drop_replication_slot(slot_name)::text FROM {ours}")

    def _log(self) -> list[str]:
        log = f"pg_logical_slot_peek_changes('{self._slot}', NULL, NULL, 'include-timestamp', 'on')"
        return [row["data"] for row in rows(self._stack, "db-a", f"SELECT data FROM {log}")]


def _changes(line: str) -> Iterator[Change]:
    if not (statement := _STATEMENT.match(line)):
        return
    found = [(int(key), amount) for key, amount in _ROW.findall(line)]
    old, new = found[0], found[-1]
    if old[0] == new[0]:
        yield Change(_OPS[statement[1]], *new)
    else:  # To a copy, a new primary key is one row gone and another one made.
        yield from (Change("d", *old), Change("c", *new))


def _numbered(changes: Iterable[Change]) -> Iterator[tuple[Change, int]]:
    """Tells equal changes apart, by how many came before."""
    seen: Counter[Change] = Counter()
    for change in changes:
        seen[change] += 1
        yield change, seen[change]


def _overtaken(places: Iterable[int]) -> int:
    count, latest = 0, -1
    for place in places:
        count += place < latest
        latest = max(latest, place)
    return count
