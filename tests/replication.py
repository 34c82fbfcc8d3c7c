"""Drives compose/two-databases.yaml as its chapter does, for the tests and the benchmark."""

import json

from listenerlab.lessons.databases import FILES, TLS, copy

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
    """A's table, and a database in B for each order."""
    for place in ("db-a", "db-b"):
        wait_for_database(stack, place)
    psql(stack, "db-a", (FILES / "a.sql").read_text())
    copy(stack, "load.sql", "db-a")
    copy(stack, "replicate.py", "driver")
    for name in PARTITIONS:
        stack.run("db-b", f"createdb {name}").check()
        psql(stack, "db-b", (FILES / "b.sql").read_text(), name)


def add_connector(stack, name):
    """Returns once its snapshot has begun to fill its topic."""
    own = {"slot.name": name, "topic.prefix": name}
    own["topic.creation.default.partitions"] = PARTITIONS[name]
    settings = json.dumps(json.loads((FILES / "connector.json").read_text()) | own)
    put = ["curl", "-sSf", "-XPUT", "--json", settings, f"connect:8083/connectors/{name}/config"]
    stack.wait_until("Connect", lambda: stack.run("connect", put).ok, 180)
    first = f"{KCAT} -C -t {name}.public.payments -c 1 -e"
    stack.wait_until(f"the topic of {name}", lambda: stack.run("driver", first).stdout, 180)


def submit(stack, name, script="/replicate.py"):
    """With one partition a second executor would be idle, so that job gets one."""
    return stack.spawn(
        "driver",
        "spark-submit --master spark://master:7077"
        f" --total-executor-cores {min(PARTITIONS[name], 2)}"
        f" {script} {BOOTSTRAP} /trust/ca.pem {name}.public.payments"
        f" jdbc:postgresql://db-b/{name} /checkpoints{script}/{name}",
    )
