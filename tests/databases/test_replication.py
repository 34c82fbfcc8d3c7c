"""compose/databases/replicate.py on the standalone cluster, in both orders at once.

The tests share one stack and run in this order. The last two leave B different from A.
"""

import json
from collections import Counter
from contextlib import closing

import pytest

import replication
from listenerlab import Stack
from listenerlab.lessons.commit_order import Comparison, Witness, differing_rows
from listenerlab.lessons.databases import rows, value, wait_for_row
from replication import KCAT, PARTITIONS, psql

pytestmark = pytest.mark.lab

LONG = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 2000) AS n)"
# Each transaction stays open for a while, so that commits pass each other.
CHURN = r"""
\set other random(4, 2000)
\set pause random(0, 60)
BEGIN;
UPDATE payments SET amount = amount + 1 WHERE id = :other;
\sleep :pause ms
\if :other % 7 = 0
  DELETE FROM payments WHERE id = :other;
\elif :other % 7 = 1
  UPDATE payments SET id = -1000 - id WHERE id = :other;
\elif :other % 7 = 2
  COPY payments (account, amount, paid_at) FROM PROGRAM 'seq -f a%g,1,2025-01-01 5' CSV;
\endif
COMMIT;
"""


@pytest.fixture(scope="module")
def stack():
    stack = Stack("two-databases")
    try:
        stack.up(timeout=180)
        replication.prepare(stack)
        for name in PARTITIONS:
            replication.add_connector(stack, name)
        yield stack
    finally:
        stack.down()


@pytest.fixture(scope="module", autouse=True)
def jobs(stack):
    started = {name: replication.submit(stack, name) for name in PARTITIONS}
    for name in PARTITIONS:
        wait_for_row(stack, name, "(SELECT count(*) FROM payments) = 3", timeout=240)
    return started


@pytest.fixture
def witnesses(stack):
    with closing(Witness(stack, "by_key")) as one, closing(Witness(stack, "in_order")) as other:
        yield {"by_key": one, "in_order": other}


@pytest.fixture
def load(stack, witnesses):
    stack.write("db-a", "/churn.sql", CHURN)
    job = stack.spawn("db-a", "pgbench -n --client 4 --rate 25 -T 1200 -f /load.sql -f /churn.sql")
    yield job
    job.stop()


def records(stack, name):
    """The values in the topic, with None for a tombstone."""
    # kcat ends at an empty answer. Under load it gets one only if the broker never waits.
    read = f"{KCAT} -X fetch.wait.max.ms=0 -C -t {name}.public.payments -e -q -J"
    said = stack.run("driver", read).check().stdout
    return [json.loads(json.loads(line)["payload"] or "null") for line in said.splitlines()]


def repeats(stack, name):
    sent = Counter(
        (each["op"], (each["after"] or each["before"])["id"], each["source"]["lsn"])
        for each in filter(None, records(stack, name))
    )
    return sent.total() - len(sent)


def catch_up(witnesses):
    for witness in witnesses.values():
        witness.catch_up(timeout=240)


def assert_b_is_a(stack, witnesses):
    catch_up(witnesses)
    found = {name: witness.compare() for name, witness in witnesses.items()}
    print(found)
    for name, each in found.items():
        assert (each.lost, each.doubled, each.out_of_key_order) == (0, 0, 0), name
        assert differing_rows(stack, name) == []
        assert rows(stack, "db-b", "TABLE dead_letters", name) == []
    assert found["in_order"].out_of_commit_order == 0
    return found


@pytest.mark.parametrize("name", PARTITIONS)
def test_the_snapshot_arrives_enriched(stack, name):
    query = "SELECT op, region FROM history JOIN payments USING (id) ORDER BY id"
    arrived = [tuple(row.values()) for row in rows(stack, "db-b", query, name)]
    assert arrived == [("r", "south"), ("r", "north"), ("r", "south")]
    assert differing_rows(stack, name) == []


def test_every_kind_of_change_and_odd_values_arrive_as_they_are(stack, witnesses):
    script = rf"""
        INSERT INTO payments VALUES
            (-1, 'nobody', 9999999999999999.99, NULL, NULL),
            (-2, 'a1', 'NaN', E'"quoted" \\ ''too''\n\t😀 é', 'infinity'),
            (-3, 'a1', -0.01, '', '-infinity'),
            (-4, 'a1', 0, 'null', '1500-02-20 01:02:03.000001+05:30'),
            (9223372036854775807, '', 1, '{{"a": 1.0}}', '1969-12-31 23:59:59.999999Z'),
            (-5, 'a1', 1, {LONG}, '9999-12-31 23:59:59Z'),
            (-6, 'a1', 1, ' spaces ', '0001-01-01 00:00Z');
        UPDATE payments SET amount = 2, account = 'a2' WHERE id = -5;
        UPDATE payments SET id = -7 WHERE id = -5;
        BEGIN;
        DELETE FROM payments WHERE id = -6;
        INSERT INTO payments VALUES (-6, 'a1', 5), (-8, 'a1', 5);
        DELETE FROM payments WHERE id = -8;
        COMMIT;
        BEGIN; DELETE FROM payments; ROLLBACK;
        COPY payments (account, amount, paid_at) FROM PROGRAM 'seq -f a%g,1,2025-01-01 50' CSV;
    """
    psql(stack, "db-a", script)
    assert assert_b_is_a(stack, witnesses)["in_order"].changes == 7 + 1 + 2 + 4 + 50
    assert records(stack, "in_order").count(None) == 3
    query = "SELECT region, length(note) FROM payments WHERE id IN (-1, -7) ORDER BY id"
    assert rows(stack, "db-b", query, "by_key") == [
        {"region": "north", "length": 64000},
        {"region": None, "length": None},
    ]
    copied = "SELECT count(DISTINCT lsn) FROM history WHERE id BETWEEN 4 AND 53"
    assert value(stack, "db-b", copied, "by_key") < 50  # So an lsn alone is no identity.


@pytest.mark.timeout(1200)
def test_killing_each_part_loses_doubles_and_reorders_nothing(stack, jobs, witnesses, load):
    def submit_again():
        jobs.update({name: replication.submit(stack, name) for name in PARTITIONS})

    def kill_connect():
        stack.kill("connect")
        stack.start("connect")
        catch_up(witnesses)
        return all(repeats(stack, name) for name in PARTITIONS)

    stack.wait_until("the load", lambda: len(witnesses["in_order"].applied()) > 50, 120)
    # A kill just after Connect has saved its position would repeat nothing, and prove less.
    assert any(kill_connect() for _ in range(3))

    listing = json.loads(stack.run("driver", f"{KCAT} -L -J -t in_order.public.payments").stdout)
    leader = f"kafka{listing['topics'][0]['partitions'][0]['leader']}"
    stack.kill(leader)
    catch_up(witnesses)
    stack.start(leader, timeout=180)

    spark = ("driver", "worker1", "worker2")
    for service in spark:
        stack.kill(service)
    stack.start(*spark)
    # As if each had died just after B's commit: its last batch is certain to be run again.
    for name in PARTITIONS:
        forget = "last=$(ls -v offsets | tail -n 1); rm -f commits/$last commits/.$last.crc"
        stack.run("driver", f"cd /checkpoints/replicate.py/{name} && {forget}").check()
    submit_again()
    catch_up(witnesses)

    stack.kill("db-b")
    stack.wait_until("the jobs to stop", lambda: not any(j.running for j in jobs.values()), 180)
    for ended in (job.wait() for job in jobs.values()):
        assert not ended.ok and "jdbc" in ended.output.lower(), ended.output[-3000:]
    stack.start("db-b")
    replication.wait_for_database(stack, "db-b")
    submit_again()
    catch_up(witnesses)

    assert load.running and "abort" not in load.output
    load.stop()
    found = assert_b_is_a(stack, witnesses)
    print({name: f"{repeats(stack, name)} sent again" for name in PARTITIONS})
    assert found["by_key"].out_of_commit_order > 0
    assert {change.op for change in witnesses["in_order"].committed()} == {"c", "u", "d"}
    # The sessions really overlapped: in commit order, the positions in the log go back and forth.
    steps = "SELECT lsn < lag(lsn) OVER (ORDER BY arrival) AS back FROM history"
    assert value(stack, "db-b", f"SELECT count(*) FROM ({steps}) s WHERE back", "in_order") > 10


def test_the_comparison_finds_a_b_that_was_tampered_with(stack, witnesses):
    changes = "INSERT INTO payments VALUES (-20, 'a1', 1), (-21, 'a1', 1), (-22, 'a1', 1);"
    psql(stack, "db-a", f"{changes} UPDATE payments SET amount = 2 WHERE id = -20;")
    assert_b_is_a(stack, witnesses)
    tampering = """
        UPDATE history SET arrival = DEFAULT WHERE id = -20 AND op = 'c';
        DELETE FROM history WHERE id = -21;
        INSERT INTO history SELECT id, lsn + 1, op, amount FROM history WHERE id = -22;
        UPDATE payments SET paid_at = paid_at + '1 microsecond' WHERE id = -20;
        DELETE FROM payments WHERE id = -21;
    """
    psql(stack, "db-b", tampering, "in_order")
    assert witnesses["in_order"].compare() == Comparison(
        changes=4, lost=1, doubled=1, out_of_key_order=1, out_of_commit_order=1
    )
    assert differing_rows(stack, "in_order") == [-21, -20]


def test_what_cannot_be_applied_is_a_dead_letter_with_its_reason(stack, jobs):
    junk = [b"not JSON", b"\xff\x00", b"{}", b'{"op": "c"}', b'{"op": "u", "source": {"lsn": 1}}']
    stack.write("driver", "/junk", b"\n".join(junk))
    stack.run("driver", f"{KCAT} -P -t in_order.public.payments -l /junk").check()
    script = """
        INSERT INTO payments VALUES (-30, 'a1', 1, '', '0044-03-15 12:00Z BC'),
            (-31, 'a1', 1, '', '0001-03-15 12:00Z BC'), (-32, 'a1', 1, '', '12345-03-15 12:00Z');
        ALTER TABLE payments REPLICA IDENTITY DEFAULT;
        UPDATE payments SET amount = 3 WHERE id = -7;
        TRUNCATE payments;
        ALTER TABLE payments RENAME note TO remark;
        INSERT INTO payments VALUES (-33, 'a1', 1, 'renamed');
        ALTER TABLE payments RENAME remark TO note;
        INSERT INTO payments VALUES (-34, 'a1', 1, 'good');
    """
    before = rows(stack, "db-b", "SELECT * FROM payments ORDER BY id", "in_order")
    psql(stack, "db-a", script)
    wait_for_row(stack, "in_order", "id = -34")
    query = "SELECT problem, encode(record, 'hex') AS record FROM dead_letters"
    dead = rows(stack, "db-b", query, "in_order")
    assert Counter(row["problem"] for row in dead) == {
        "not a change": len(junk),
        "paid_at is not in the years 1 to 9999": 3,
        "a long value is missing: set REPLICA IDENTITY FULL": 1,
        "the table was truncated in A": 1,
        "the columns have changed in A": 1,
    }
    assert {bytes.fromhex(row["record"]) for row in dead} >= set(junk)
    after = rows(stack, "db-b", "SELECT * FROM payments WHERE id <> -34 ORDER BY id", "in_order")
    assert after == before and jobs["in_order"].running
