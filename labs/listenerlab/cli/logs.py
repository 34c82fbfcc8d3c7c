import click


@click.command("logs")
@click.argument("service")
def command(service: str) -> None:
    """Print the log of a service in the running stack, or of `pod:NAMESPACE/NAME`."""
    from listenerlab.stack import containers, engine
    from listenerlab.stack.kubernetes import pods
    from listenerlab.stack.kubernetes.node import Node

    found = engine.ensure()
    if service.startswith(pods.PREFIX):
        click.echo(pods.log(Node(found), service), nl=False)
    else:
        click.echo(containers.log(containers.find(found, service)), nl=False)
