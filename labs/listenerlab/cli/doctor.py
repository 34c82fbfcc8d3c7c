"""`listenerlab doctor`: observe a running cluster from here."""

import sys
from pathlib import Path

import click

from listenerlab.catalogue.text import printable
from listenerlab.errors import BadInput
from listenerlab.views.text import render


@click.command("doctor")
@click.argument("addresses", metavar="HOST:PORT[,...]", nargs=-1)
@click.option("-X", "pairs", metavar="KEY=VALUE", multiple=True, help="Set a client setting.")
@click.option(
    "-F",
    "files",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    help="Read client settings, in librdkafka's or Java's spelling. -X overrides them.",
)
@click.option(
    "--timeout", metavar="S", default=5.0, show_default=True, help="Seconds for the whole check."
)
@click.option("--json", "as_json", is_flag=True, help="Print the trace as JSON.")
def command(
    addresses: tuple[str, ...],
    pairs: tuple[str, ...],
    files: tuple[Path, ...],
    timeout: float,
    as_json: bool,
) -> None:
    """Find out why a client here cannot use a running cluster.

    Connects to HOST:PORT as a client would, then to every broker that it advertises. Run it
    where the failing client runs. It only reads, and never creates a topic.

    Exits with 0 if all is well, 1 for a fault, 2 for unusable input, and 3 if it cannot tell.

    \b
    listenerlab doctor localhost:9092
    listenerlab doctor kafka.example:9093 -X security.protocol=SSL -X ssl.ca.location=ca.pem
    listenerlab doctor kafka.example:9094 -F client.properties
    """
    from listenerlab.kafka.client import ClientSettings
    from listenerlab.probe import probe
    from listenerlab.probe.kcat import kcat_command
    from listenerlab.readers.client_file import gather_settings

    settings = gather_settings(files, pairs)
    parsed = ClientSettings.parse(settings)
    if any("=" in address for address in addresses):
        # Not echoed: it may be a password.
        raise BadInput("A setting stands where an address should.", "Put -X before each KEY=VALUE.")
    trace = probe(",".join(addresses) or parsed.bootstrap_servers or "", settings, timeout=timeout)
    if as_json:
        click.echo(trace.to_json())
    else:
        click.echo(render(trace))
        click.echo("\nTo ask for the same metadata with kcat:")
        click.echo(f"  {printable(kcat_command(trace.bootstrap, parsed))}")
    sys.exit(trace.outcome.exit_status)
