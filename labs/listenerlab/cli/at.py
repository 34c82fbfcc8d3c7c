import sys

import click


@click.command("at", context_settings={"allow_interspersed_args": False})
@click.option("--timeout", default=60.0, show_default=True, help="Seconds before it is stopped.")
@click.argument("place")
@click.argument("words", metavar="COMMAND...", nargs=-1, required=True, type=click.UNPROCESSED)
def command(place: str, words: tuple[str, ...], timeout: float) -> None:
    """Run a command at a place in the running stack: `at app kcat -b kafka0:9092 -L`.

    PLACE is `host` or the name of a service. On Kubernetes it is `laptop`, `pod:NAMESPACE` or
    `pod:NAMESPACE/NAME`. For a pipe, quote the whole command.
    """
    from listenerlab.stack import engine, toolbox
    from listenerlab.stack.job import Job
    from listenerlab.stack.kubernetes import pods
    from listenerlab.stack.kubernetes.node import Node

    found, line = engine.ensure(), words[0] if len(words) == 1 else words
    if place.startswith(pods.PREFIX):
        result = pods.spawn(Node(found), place, line, timeout).wait()
    else:
        result = Job(found, toolbox.at(found, place), place, line, timeout).wait()
    click.echo(result.output, nl=False)
    sys.exit(result.exit_code)
