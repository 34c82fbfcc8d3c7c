"""`listenerlab pipeline`: copy a topic to Parquet with Spark, each event exactly once."""

import signal
import sys
import threading
from pathlib import Path
from typing import Any

import click

from listenerlab.errors import BadInput

_PATH = click.Path(path_type=Path, readable=False)


@click.command("pipeline")
@click.option("--bootstrap", metavar="HOST:PORT[,...]", help="Or bootstrap.servers in -F.")
@click.option("--topic", required=True, metavar="NAME", help="The topic to read.")
@click.option("--out", required=True, metavar="FOLDER", help="For the rows and the checkpoint.")
@click.option(
    "-F",
    "files",
    metavar="FILE",
    multiple=True,
    type=_PATH,
    help="Read client settings, in librdkafka's or Java's spelling. -X overrides them.",
)
@click.option("-X", "pairs", metavar="KEY=VALUE", multiple=True, help="Set a client setting.")
@click.option("--schema", metavar="DDL", help="The events' columns.  [default: the book's]")
@click.option("--key", metavar="COLUMN", help="Whose event it is.  [default: account]")
@click.option("--sequence", metavar="COLUMN", help="Tells one key's events apart.  [default: seq]")
@click.option(
    "--time-unit",
    metavar="s|ms|us|ns",
    help="What a number in a TIMESTAMP column counts since 1970.  [default: s]",
)
@click.option("--lookup", metavar="FILE", help="A CSV or Parquet table to enrich events from.")
@click.option("--join-on", metavar="COLUMN", help="The column to look up.  [default: the key]")
@click.option("--sqlite", metavar="FILE", type=_PATH, help="Also load the events into SQLite.")
@click.option("--horizon", metavar="S", type=int, help="Seconds to remember events. [default: 600]")
@click.option("--batch-size", metavar="N", type=int, help="Records a batch.  [default: 2000000]")
@click.option("--timeout", metavar="S", type=int, help="Seconds to await a broker.  [default: 30]")
@click.option("--follow", is_flag=True, help="Keep waiting for new records, until Ctrl-C.")
@click.option("--master", metavar="URL", help="Spark's master.  [default: this machine]")
@click.option("--verbose", is_flag=True, help="Show Spark's own log.")
def command(
    bootstrap: str | None,
    files: tuple[Path, ...],
    pairs: tuple[str, ...],
    sqlite: Path | None,
    follow: bool,
    master: str | None,
    verbose: bool,
    **options: Any,
) -> None:
    """Copy a topic of JSON events to Parquet with Spark, each exactly once.

    Checks the listeners, then drops duplicates, enriches, and keeps unusable records as dead
    letters. It stops when it has caught up. The same command carries on from there, also after a
    crash. It writes nothing to Kafka.

    Exits with 0 when done, 1 for a fault, 2 for unusable input, and 130 if stopped by Ctrl-C.

    \b
    listenerlab pipeline --bootstrap localhost:9092 --topic orders --out orders \\
      --schema "customer STRING, n BIGINT, total DECIMAL(9,2)" \\
      --key customer --sequence n --lookup customers.csv
    """
    from listenerlab.kafka.client import ClientSettings
    from listenerlab.readers.client_file import gather_settings
    from listenerlab.spark import Pipeline, load, start_spark
    from listenerlab.spark.report import Batch

    settings = gather_settings(files, pairs)
    bootstrap = bootstrap or ClientSettings.parse(settings).bootstrap_servers
    if not bootstrap:
        raise BadInput("There is no bootstrap address.", "Give --bootstrap HOST:PORT.")
    if sqlite and not sqlite.expanduser().absolute().parent.is_dir():
        raise BadInput(f"There is no folder {sqlite.parent} for the database.", "Create it first.")
    given = {name: value for name, value in options.items() if value is not None}
    job = Pipeline(bootstrap, settings=settings, **given)

    def load_new_rows() -> None:
        if sqlite:
            inserted, skipped = load(job.out, sqlite)
            click.echo(f"{sqlite}: {inserted:,} inserted, {skipped:,} there already")

    def on_batch(batch: Batch) -> None:
        click.echo(batch)
        if follow:
            load_new_rows()

    stop, signals = _stop_on_signals()
    counts = job.run(
        lambda: start_spark(master, verbose=verbose), follow=follow, on_batch=on_batch, stop=stop
    )
    click.echo(f"This run: {counts}")
    if counts.dead and not (counts.written or counts.duplicates):
        click.echo(
            "No record was usable. The output's columns `reason` and `detail` say why: check "
            "--schema and --time-unit. To read those records again, give a new output folder.",
            err=True,
        )
    if signals:
        click.echo("Stopped. The same command carries on from here.", err=True)
        sys.exit(128 + signals[0])
    load_new_rows()


def _stop_on_signals() -> tuple[threading.Event, list[int]]:
    """The first Ctrl-C or SIGTERM asks the query to stop. A second ends the process, as safely."""
    stop, received = threading.Event(), list[int]()

    def handle(number: int, _: object) -> None:
        received.append(number)
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)
    return stop, received
