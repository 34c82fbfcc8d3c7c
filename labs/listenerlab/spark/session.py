"""A SparkSession that can read Kafka, keeps quiet, and leaves nothing in the current folder."""

import os
import signal
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyspark
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from listenerlab.errors import LabError
from listenerlab.spark.failures import no_room, root_cause, temporary
from listenerlab.spark.scratch import Scratch
from listenerlab.stack import java

CORES = os.cpu_count() or 1

_AGAIN = "Then run it again."
_JAVA_OPTIONS = "spark.driver.extraJavaOptions"
_DEFAULTS = {
    "spark.app.name": "listenerlab",
    "spark.driver.memory": "2g",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.session.timeZone": "UTC",
}
_TUNING = (
    # On a few cores, throughput matters more than short pauses.
    "-XX:+UseParallelGC",
    # Nearly every object dies at once, and Java would go on making more room for them.
    "-XX:MaxNewSize=256m",
    # Java's best compiler shares those cores. These keep it to the code that runs for each record,
    # by waiting for more calls, and have it copy fewer methods into their callers.
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=6000",
    "-XX:Tier4CompileThreshold=150000",
    "-XX:Tier4BackEdgeThreshold=200000",
    "-XX:MaxInlineLevel=5",
    "-XX:InlineSmallCode=1000",
)
# Nothing outside this machine has any business with a local Spark.
_LOCAL = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.defaultJavaOptions": " ".join(_TUNING),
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
        raise no_room(str(error), [temporary()], _AGAIN) or LabError(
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
    if settings["spark.master"].startswith("local"):
        # Or Spark looks up this machine's own name, which a laptop often cannot.
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    # Java would fail to write down its port, and PySpark would wait for that for ever.
    if full := no_room("Spark did not start.", [temporary()], _AGAIN):
        raise full
    try:
        gateway = _gateway(settings, Scratch(), verbose)
    except OSError as error:
        raise no_room(str(error), [temporary()], _AGAIN) or LabError(
            f"Spark's Java process did not start: {error}",
            "Check that TMPDIR names a folder that you can write to.",
        ) from None
    SparkContext._ensure_initialized(gateway=gateway)


def _gateway(settings: Mapping[str, str], scratch: Scratch, verbose: bool) -> Any:
    conf = SparkConf(loadDefaults=False)
    conf.set("spark.sql.warehouse.dir", str(scratch.path / "warehouse"))
    conf.setAll(list(settings.items()))
    conf.set(_JAVA_OPTIONS, f'-Djava.io.tmpdir="{scratch.path}" {settings.get(_JAVA_OPTIONS, "")}')
    log = scratch.path / "spark.log"
    # PySpark makes a folder of its own while Java starts, which a signal would leave behind.
    usual, tempfile.tempdir = tempfile.tempdir, str(scratch.path)
    try:
        with log.open("wb") as file:
            streams = {} if verbose else {"stdout": file, "stderr": file}
            options = {**streams, "pass_fds": scratch.held}
            return launch_gateway(conf, options)  # type: ignore[no-untyped-call]
    except PySparkException:
        said = log.read_text(errors="replace")
        last = [line for line in said.splitlines() if line[:1].strip()][-3:]
        cause = "\n".join(["Spark's Java process did not start.", *last])
        full = no_room(f"{cause}\n{said}", [scratch.path.parent], _AGAIN)
        scratch.release()
        raise full or LabError(
            cause,
            f"It ran the Java in {os.environ['JAVA_HOME']}; JAVA_HOME chooses another. A master is "
            "written local[*] or spark://HOST:7077.",
        ) from None
    finally:
        tempfile.tempdir = usual


@contextmanager
def _keeping_ctrl_c() -> Iterator[None]:
    """PySpark installs a handler that calls the JVM in the middle of another call. Undo that."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)
