import click


@click.command("setup")
@click.option("--no-spark", is_flag=True, help="Leave out what only the Spark chapters need.")
@click.option("--no-clients", is_flag=True, help="Leave out the clients in Java, Go and Node.js.")
@click.option("--kubernetes", is_flag=True, help="Also prepare the chapter on Kubernetes.")
@click.option("--databases", is_flag=True, help="Also prepare the chapter on two databases.")
def command(no_spark: bool, no_clients: bool, kubernetes: bool, databases: bool) -> None:
    """Download, start and build what the chapters need, and stop there."""
    from listenerlab.stack import image
    from listenerlab.stack.paths import IS_CLONE
    from listenerlab.stack.setup import set_up

    site = IS_CLONE and not no_spark
    engine = set_up(
        spark=not no_spark,
        clients=not no_clients,
        kubernetes=kubernetes,
        databases=databases,
        site=site,
    )
    click.echo(f"Ready. The labs use the engine at {engine.url}.")
    if not kubernetes and not image.is_built(engine, image.KUBERNETES):
        click.echo("The chapter on Kubernetes will still need a network. --kubernetes prepares it.")
    if not image.is_built(engine, image.DATABASES):
        click.echo("The last chapter will still need a network. --databases prepares it.")
