"""`listenerlab doctor`: observe a running cluster from here, a container or a pod."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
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
    help="Read client settings from a file for librdkafka, Java or Spring. -X overrides them.",
)
@click.option(
    "--as",
    "role",
    type=click.Choice(["consumer", "producer", "admin", "streams"]),
    help="Which of a Spring file's clients to be, if their settings differ.",
)
@click.option(
    "--from",
    "place",
    metavar="PLACE",
    help="Use the network and the names of container:NAME or pod:NAMESPACE/NAME.",
)
@click.option("--group", metavar="NAME", help="Also try this consumer group's coordinator.")
@click.option(
    "--timeout", metavar="S", default=5.0, show_default=True, help="Seconds for the whole check."
)
@click.option("--json", "as_json", is_flag=True, help="Print the trace as JSON.")
def command(
    addresses: tuple[str, ...],
    pairs: tuple[str, ...],
    files: tuple[Path, ...],
    role: str | None,
    place: str | None,
    group: str | None,
    timeout: float,
    as_json: bool,
) -> None:
    """Find out why a client cannot use a running cluster.

    Connects to HOST:PORT as a client would, then to every broker that it advertises. Run it
    where the failing client runs, or name its container or pod. It only reads, and creates
    nothing in Kafka. To a pod that has no Python it adds an ephemeral container, and says so.

    Exits with 0 if all is well, 1 for a fault, 2 for unusable input, and 3 if it cannot tell.

    \b
    listenerlab doctor localhost:9092
    listenerlab doctor kafka:9092 --from container:shop-orders-1 --group billing
    listenerlab doctor kafka.streaming:9092 --from pod:shop/orders-0
    listenerlab doctor kafka.example:9093 -X security.protocol=SSL -X ssl.ca.location=ca.pem
    listenerlab doctor -F application.yml
    """
    from listenerlab.catalogue.kubernetes_advice import OWN_SETTINGS
    from listenerlab.kafka.client import ClientSettings
    from listenerlab.probe import probe
    from listenerlab.probe.dialler import HERE
    from listenerlab.probe.kcat import kcat_command
    from listenerlab.readers.client_file import gather
    from listenerlab.readers.surroundings import OUR_OWN

    if any("=" in address for address in addresses):
        # Not echoed: it may be a password.
        raise BadInput("A setting stands where an address should.", "Put -X before each KEY=VALUE.")
    if addresses:
        pairs += (f"bootstrap.servers={','.join(addresses)}",)
    with ExitStack() as stack:
        container = pod = None
        if place is not None and place.partition(":")[0] == "pod":
            from listenerlab.probe.pod import Pod

            pod = Pod(place, say=partial(click.echo, err=True))
        elif place is not None:
            from listenerlab.probe.container import Container

            container = stack.enter_context(Container.at(place))
        settings, notes = gather(
            files, pairs, container.surroundings if container else OUR_OWN, role
        )
        parsed = ClientSettings.parse(settings)
        if pod and files:
            notes += (OWN_SETTINGS,)
        elsewhere = container or pod
        trace = probe(
            parsed.bootstrap_servers or "",
            settings,
            timeout=timeout,
            place=place or "here",
            group=group,
            dialler=lambda: stack.enter_context(elsewhere.dialler()) if elsewhere else HERE,
        )
    trace = replace(trace, advice=(*trace.advice, *notes))
    if as_json:
        click.echo(trace.to_json())
    elif container:
        click.echo(f"{render(trace)}\n\nTo make the same connections with Docker alone:")
        click.echo(f"  {printable(container.with_docker_alone(trace.bootstrap, parsed))}")
    else:
        where = ", from inside the pod" if pod else ""
        click.echo(f"{render(trace)}\n\nTo ask for the same metadata with kcat{where}:")
        click.echo(f"  {printable(kcat_command(trace.bootstrap, parsed))}")
    sys.exit(trace.outcome.exit_status)
