"""A SparkSession that can read Kafka, keeps quiet, and leaves nothing in the current folder."""

import atexit
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyspark
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from listenerlab.errors import LabError
from listenerlab.spark.failures import root_cause
from listenerlab.stack import java

CORES = os.cpu_count() or 1

_DEFAULTS = {
    "spark.app.name": "listenerlab",
    "spark.driver.memory": "2g",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.session.timeZone": "UTC",
}
# Nothing outside this machine has any business with a local Spark.
_LOCAL = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    # On a few cores, throughput matters more than short pauses.
    "spark.driver.defaultJavaOptions": "-XX:+UseParallelGC",
}


def start_spark(
    master: str | None = None, conf: Mapping[str, str] | None = None, *, verbose: bool = False
) -> SparkSession:
    """Start Spark with its Kafka connector, or return the session that is already running.

    `master` is this machine unless given, and `conf` holds any other `spark.*` settings. Spark's
    own log is shown only if `verbose`. Under spark-submit, that command's options hold instead.
    """
    submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    settings = {"spark.master": master} if master else {}
    if not submitted:
        # A partition is read by one task. With a thread a core, three partitions on two cores
        # would leave one core idle while the last is read.
        settings = {"spark.master": f"local[{2 * CORES}]", **_DEFAULTS, **settings}
        settings |= _LOCAL if settings["spark.master"].startswith("local") else {}
        settings["spark.jars"] = ",".join(jar.as_uri() for jar in _connector())
    settings |= conf or {}
    try:
        with _keeping_ctrl_c():
            if not submitted and SparkContext._gateway is None:
                _launch(settings, verbose)
            spark = SparkSession.builder.config(map=dict(settings)).getOrCreate()
    except (Py4JError, PySparkException) as error:
        raise LabError(
            f"Spark did not start: {root_cause(str(error))}",
            "Check the master's address, such as local[*] or spark://HOST:7077. "
            f"A cluster must run Spark {pyspark.__version__}.",
        ) from None
    return spark


def _connector() -> list[Path]:
    """The jars that this Spark lacks."""
    if any(Path(pyspark.__file__).parent.glob("jars/spark-sql-kafka-*.jar")):
        return []
    from listenerlab.stack.jars import spark_connector

    return sorted(spark_connector().fetch().glob("*.jar"))


def _launch(settings: Mapping[str, str], verbose: bool) -> None:
    """Start the JVM ourselves: the builder has no way to redirect what it prints."""
    os.environ["JAVA_HOME"] = str(java.ensure().home)
    scratch = Path(tempfile.mkdtemp(prefix="listenerlab-spark-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    conf = SparkConf(loadDefaults=False).set("spark.sql.warehouse.dir", str(scratch / "warehouse"))
    conf.set("spark.driver.extraJavaOptions", f'-Djava.io.tmpdir="{scratch}"')
    conf.setAll(list(settings.items()))
    if settings["spark.master"].startswith("local"):
        # Or Spark looks up this machine's own name, which a laptop often cannot.
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    log = scratch / "spark.log"
    try:
        with log.open("wb") as file:
            streams = {} if verbose else {"stdout": file, "stderr": file}
            gateway = launch_gateway(conf, streams)  # type: ignore[no-untyped-call]
    except PySparkException:
        said = [x for x in log.read_text(errors="replace").splitlines() if x[:1].strip()]
        raise LabError(
            "\n".join(["Spark's Java process did not start.", *said[-3:]]),
            f"It ran the Java in {os.environ['JAVA_HOME']}; JAVA_HOME chooses another. A master is "
            "written local[*] or spark://HOST:7077.",
        ) from None
    SparkContext._ensure_initialized(gateway=gateway)


@contextmanager
def _keeping_ctrl_c() -> Iterator[None]:
    """PySpark installs a handler that calls the JVM in the middle of another call. Undo that."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)
