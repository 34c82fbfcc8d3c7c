"""`listenerlab check`: who can connect, from the file alone."""

import atexit
import gc
import os
import sys
from typing import Any

import click

from listenerlab.errors import BadInput


@click.command("check", short_help="Predict from a configuration file who can connect.")
@click.argument("files", metavar="FILE [OVERRIDE]...", nargs=-1, required=True)
@click.option("--from", "place", metavar="PLACE", help="host, remote or service:NAME.")
@click.option("--bootstrap", metavar="HOST:PORT", help="What the client at PLACE dials first.")
@click.option(
    "--security-protocol",
    metavar="NAME",
    help="What the client speaks. Unless given: PLAINTEXT with --from, or else what each "
    "listener does.",
)
@click.option("--host-address", metavar="HOST", help="The broker's machine, as remote sees it.")
@click.option("--kafka-version", metavar="X.Y", help="Use this version's rules, whatever the tag.")
@click.option(
    "--dialect", metavar="NAME", help="What an unknown image is built on, such as apache."
)
@click.option(
    "--profile", "profiles", metavar="NAME", multiple=True, help="A Compose profile to enable."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    files: tuple[str, ...],
    place: str | None,
    bootstrap: str | None,
    security_protocol: str | None,
    host_address: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Predict from a Compose file, server.properties or env file who can connect.

    FILE is known by its content, and - is standard input. Nothing is run or changed, and no
    connection is made.

    \b
      listenerlab check compose.yaml
      listenerlab check compose.yaml --from service:app --bootstrap kafka:9092

    Exit status: 0 all is well, 1 a fault, 2 unusable input, 3 cannot tell.
    """
    # This process makes little garbage. Looking for it, and at exit too, is a tenth of its time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    from listenerlab.check import check
    from listenerlab.readers.decoding import MAX_BYTES
    from listenerlab.readers.files import read_file, read_text
    from listenerlab.views.report import render

    if "-" not in files:
        deployment = read_file(*files, **reading)
    elif len(files) == 1:
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
        deployment = read_text(data, "stdin", environ=os.environ, on_disk=True, **reading)
    else:
        raise BadInput("Standard input cannot be merged with other files.", "Give their paths.")
    report = check(
        deployment, place, bootstrap, host_address=host_address, security_protocol=security_protocol
    )
    output = report.to_json() if as_json else render(report)
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(output.encode(encoding, "backslashreplace").decode(encoding))
    sys.exit(report.exit_status)
