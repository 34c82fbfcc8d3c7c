"""The questions and exercises of book/15-two-databases.ipynb."""

import secrets
from typing import TYPE_CHECKING

from listenerlab.lessons.content import Choice, Content, Exercise, Failure, Question, Verdict
from listenerlab.lessons.databases import rows

if TYPE_CHECKING:
    from listenerlab import Stack

_NEWEST = (
    "kcat -b kafka1:9095 -X security.protocol=SSL -X ssl.ca.location=/trust/ca.pem"
    " -C -t in_order.public.payments -o -1 -e"
)


def _newest_change(stack: "Stack", command: str) -> Verdict:
    note = secrets.token_hex(4)
    insert = f"INSERT INTO payments (account, amount, note) VALUES ('a1', 1, '{note}')"
    stack.run("db-a", ["psql", "-c", insert]).check()
    stack.wait_until("the payment in Kafka", lambda: note in stack.run("driver", _NEWEST), 120)
    result = stack.run("worker1", command, timeout=10)
    if note not in result.stdout:
        return Verdict(False, f"A payment has the note `{note}`. You did not print it.", result)
    if not result.ok:
        return Verdict(False, "Your command printed the change, but did not end well.", result)
    if (count := result.stdout.count('"op"')) > 1:
        return Verdict(False, f"Your command printed {count:,} changes, and one is enough.")
    return Verdict(True, "Your command read the newest change, as an executor would.", result)


def _forgotten_slot(stack: "Stack") -> Verdict:
    query = "SELECT slot_name, pg_current_wal_lsn() - restart_lsn AS kept FROM pg_replication_slots"
    slots = {row["slot_name"]: row["kept"] for row in rows(stack, "db-a", query)}
    if "in_order" not in slots:
        return Verdict(False, "The running connector has lost its slot. Run the chapter again.")
    if unused := sorted(slots.keys() - {"in_order"}):
        kept = max(slots[name] or 0 for name in unused)
        return Verdict(False, f"A still keeps {kept:,} bytes of its log for a reader that is gone.")
    return Verdict(True, "A now keeps its log only for the connector that is running.")


CONTENT = Content(
    predictions={
        "by-key": Question(
            "Which order does B keep, with four partitions?",
            {
                "commit": Choice(
                    "The order of A's commits",
                    "Debezium sends in that order, but Kafka keeps an order only inside each "
                    "partition, and Spark gives each partition to a task of its own.",
                ),
                "key": Choice(
                    "Only the order of each payment's own changes",
                    "One key always goes to one partition, and one task writes that partition.",
                ),
                "none": Choice(
                    "No order at all, because two workers write at the same time",
                    "They do write at the same time, but never the same payment.",
                ),
            },
            answer="key",
        ),
        "two-sessions": Question(
            "Which payment does B apply first?",
            {
                "began first": Choice(
                    "The one with the lower id",
                    "An id is taken at the INSERT. Nobody else can see the row until the COMMIT.",
                ),
                "either": Choice(
                    "It changes from run to run",
                    "With one partition there is one task, so nothing can overtake.",
                ),
                "began second": Choice(
                    "The one with the higher id",
                    "It was committed first, and A hands out its changes in commit order.",
                ),
            },
            answer="began second",
        ),
        "status": Question(
            "What does Connect report for the connector's task?",
            {
                "no error": Choice(
                    "A state such as `RUNNING`, and no error",
                    "Connect keeps each status in a Kafka topic, so it reports the last one that "
                    "it could write and read back.",
                ),
                "FAILED": Choice(
                    "`FAILED`, with the address that it cannot reach",
                    "To a Kafka client, a refused connection is a reason to try again.",
                ),
                "no answer": Choice(
                    "Nothing, because the worker has exited",
                    "A worker that cannot reach Kafka at its start does exit. This one was "
                    "already running.",
                ),
            },
            answer="no error",
        ),
        "how-far": Question(
            "How far does the waiting payment get?",
            {
                "A": Choice(
                    "It stays in A, because Connect has missed it",
                    "The slot remembers what Connect has not confirmed, and A sends it again.",
                ),
                "Kafka": Choice(
                    "It reaches Kafka, and stops there",
                    "Connect's listener works again. The executors cannot use the new names.",
                ),
                "B": Choice(
                    "It reaches B, because the driver knows the new names",
                    "The driver only plans a batch. The executors read it, from their own places.",
                ),
            },
            answer="Kafka",
        ),
    },
    failures={"connect-probe": Failure(), "worker-probe": Failure()},
    exercises={
        "newest-change": Exercise(
            _newest_change,
            hint="Which listener advertises names that a worker can resolve? It speaks TLS. "
            "`-o -1` starts at the last record, and `-e` exits at the end of the topic.",
            solution="""
                command = (
                    "kcat -b kafka1:9095 -X security.protocol=SSL"
                    " -X ssl.ca.location=/trust/ca.pem"
                    " -C -t in_order.public.payments -o -1 -e"
                )
            """,
            explanation="Port 9092 would answer a worker too, but with names that exist only on "
            "the network `source`. This one command tells you whether a missing row has reached "
            "Kafka, and whether an executor could read it.",
        ),
        "forgotten-slot": Exercise(
            _forgotten_slot,
            hint="Deleting a connector does not delete what it made in A. The function "
            "`pg_drop_replication_slot` takes the name of a slot.",
            solution="""
                sql("db-a", "SELECT pg_drop_replication_slot('by_key')")
            """,
            explanation="A slot keeps the log until its reader confirms it, even if that reader "
            "never comes back. At work, watch how much each slot keeps. The setting "
            "`max_slot_wal_keep_size` puts a limit on it, but a slot that passes the limit is "
            "lost, and the copy must then be made again.",
        ),
    },
    self_check=[
        Question(
            "Connect is killed after it has sent a change, and before it has saved its position. "
            "What happens when it starts again?",
            {
                "lost": Choice(
                    "The change is lost",
                    "It is in Kafka already, and A keeps it too until Connect confirms it.",
                ),
                "twice": Choice(
                    "B applies the change twice",
                    "B's history has the change's identity, so the trigger skips the second copy.",
                ),
                "once": Choice(
                    "Kafka gets it twice, and B applies it once",
                    "Debezium starts from the saved position, and B recognises the repeat.",
                ),
            },
            answer="once",
        ),
        Question(
            "The job that keeps the whole commit order is too slow. What do four more workers do?",
            {
                "nothing": Choice(
                    "Nothing for its speed",
                    "One partition is one task, and one task uses one core.",
                ),
                "faster": Choice(
                    "They make it faster, and the order stays",
                    "To share the work, Spark would have to split the partition. The order would "
                    "then be lost.",
                ),
                "disorder": Choice(
                    "They spoil the order",
                    "Batches run one after another, whichever worker gets the task.",
                ),
            },
            answer="nothing",
        ),
        Question(
            "A new row is missing in B. `kcat` on the driver shows its change in the topic. Where "
            "do you look next?",
            {
                "connect": Choice(
                    "At Connect's log",
                    "The change is in Kafka, so Connect has done its part.",
                ),
                "worker": Choice(
                    "At the listener, from a worker",
                    "The executors read the topic, and the driver's place says nothing of theirs. "
                    "If the listener works there, look at B's dead letters.",
                ),
                "slot": Choice(
                    "At the replication slot in database A",
                    "The slot is on the way into Kafka, and the change has passed it.",
                ),
            },
            answer="worker",
        ),
    ],
)
