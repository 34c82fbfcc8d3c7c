"""Drives compose/two-databases.yaml as its chapter does, for the tests and the benchmark."""

import json

from listenerlab.lessons.databases import FILES, TLS, copy, wait_for_row

# Each is the name of a connector, its slot, its topic's prefix, and a database in B.
PARTITIONS = {"by_key": 4, "in_order": 1}
BOOTSTRAP = "kafka1:9095,kafka2:9095,kafka3:9095"
KCAT = f"kcat -b {BOOTSTRAP} " + " ".join(f"-X {key}={value}" for key, value in TLS.items())


def psql(stack, place, script, database="postgres"):
    stack.write(place, "/script.sql", script)
    return stack.run(place, f"psql -X -v ON_ERROR_STOP=1 {database} -f /script.sql").check()


def wait_for_database(stack, place):
    stack.wait_until(place, lambda: stack.run(place, "pg_isready -h localhost").ok, 120)


def prepare(stack):
    """A's table, both databases in B, and both connectors with their topics."""
    for place in ("db-a", "db-b"):
        wait_for_database(stack, place)
    psql(stack, "db-a", (FILES / "a.sql").read_text())
    copy(stack, "load.sql", "db-a")
    copy(stack, "replicate.py", "driver")
    for name, partitions in PARTITIONS.items():
        stack.run("db-b", f"createdb {name}").check()
        psql(stack, "db-b", (FILES / "b.sql").read_text(), name)
        own = {"slot.name": name, "topic.prefix": name}
        own["topic.creation.default.partitions"] = partitions
        settings = json.dumps(json.loads((FILES / "connector.json").read_text()) | own)
        put = [
            "curl",
            "-sSf",
            "-XPUT",
            "--json",
            settings,
            f"connect:8083/connectors/{name}/config",
        ]
        stack.wait_until("Connect", lambda put=put: stack.run("connect", put).ok, 180)
    for name in PARTITIONS:
        first = f"{KCAT} -C -t {name}.public.payments -c 1 -e"
        stack.wait_until(name, lambda first=first: stack.run("driver", first).stdout, 180)


def submit(stack, name, script="/replicate.py", database=None):
    database, cores = database or name, min(PARTITIONS[name], 2)
    return stack.spawn(
        "driver",
        f"spark-submit --master spark://master:7077 --total-executor-cores {cores}"
        f" {script} {BOOTSTRAP} /trust/ca.pem {name}.public.payments"
        f" jdbc:postgresql://db-b/{database} /checkpoints/{database}",
    )


def wait_for_snapshot(stack, name):
    wait_for_row(stack, name, "(SELECT count(*) FROM payments) >= 3", timeout=240)
