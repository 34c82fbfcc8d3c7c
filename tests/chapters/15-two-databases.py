# %% register
import json

from listenerlab.lessons.commit_order import differing_rows
from listenerlab.lessons.databases import rows

envelope = json.loads(_.stdout)
assert envelope["op"] == "r" and envelope["before"] is None and envelope["source"]["lsn"] > 0
assert envelope["after"]["amount"] in ("10.00", "20.00", "30.00")

# %% submit
assert "north" in _ and "south" in _ and "(3 rows)" in _

# %% insert
assert "12.34 | my payment | south" in _
assert one["changes"] == 1 and one["lost"] == 0 and one["longest lag, in seconds"] > 0

# %% by-key
kept = "key" if by_key["out of commit order"] else "commit"
confirm(lesson, "by-key", "none" if by_key["out of order within a key"] else kept)
assert (by_key["changes"], by_key["lost"], by_key["doubled"]) == (4000, 0, 0)
assert by_key["workers that wrote"] == by_key["most tasks writing at once"] == 2
assert differing_rows(stack, "by_key") == []

# %% in-order
assert (in_order["changes"], in_order["lost"], in_order["doubled"]) == (4000, 0, 0)
assert in_order["out of commit order"] == 0 and in_order["most tasks writing at once"] == 1
assert in_order["seconds in all"] >= 16  # The sum of B's pauses, on a machine of any speed.

# %% two-sessions
query = "SELECT * FROM history JOIN payments USING (id) WHERE note LIKE 'began%' ORDER BY arrival"
earlier, later = rows(stack, "db-b", query, "in_order")
confirm(lesson, "two-sessions", earlier["note"])
assert earlier["id"] > later["id"] and earlier["lsn"] > later["lsn"]

# %% status
state = json.loads(_.stdout)["tasks"][0]["state"] if _.ok else "no answer"
is_quiet = state in ("RUNNING", "UNASSIGNED") and "trace" not in _
confirm(lesson, "status", "no error" if is_quiet else state)

# %% connect-log
assert "could not be established" in complaints()[-1]

# %% connect-probe
assert _.outcome == "advertised-unreachable"
assert "waiting" not in stack.run("driver", newest).check().stdout

# %% how-far
reached = "Kafka" if "waiting" in in_kafka.stdout else "A"
confirm(lesson, "how-far", reached if "(0 rows)" in in_b else "B")
assert stack.probe("driver", "kafka1:9095", tls).outcome == "ok"

# %% checkpoint
planned, finished = (int(line.split()[1]) for line in _.stdout.splitlines())
assert planned == finished + 1 and job.running

# %% executor-log
assert ".office.internal" in _.stdout

# %% worker-probe
assert _.outcome == "advertised-unresolvable"

# %% repair
assert in_a.stdout == in_b.stdout and differing_rows(stack, "in_order") == []
assert rows(stack, "db-b", "TABLE dead_letters", "in_order") == []

# %% to-work
from importlib.metadata import version

from listenerlab.book import chapters

prose = (chapters.BOOK / "15-two-databases.ipynb").read_text(encoding="utf-8")
driver = stack.run("driver", "basename $SPARK_HOME/jars/postgresql-*.jar .jar").stdout.strip()
assert f"_2.13:{version('pyspark')},org.postgresql:{driver.replace('-', ':')} " in prose

# %% newest-change
assert not graded(lesson, "newest-change", stack, newest.replace("-o -1 -c 1", "-o -3 -e"))
assert not graded(lesson, "newest-change", stack, "timeout 2 " + newest.replace("9095", "9092"))
assert graded(lesson, "newest-change", stack, newest)
