import click


@click.command("setup")
@click.option("--no-spark", is_flag=True, help="Leave out what only the Spark chapters need.")
def command(no_spark: bool) -> None:
    """Download, start and build what every chapter needs, and stop there."""
    from listenerlab.stack.paths import IS_CLONE
    from listenerlab.stack.setup import set_up

    engine = set_up(spark=not no_spark, site=IS_CLONE and not no_spark)
    click.echo(f"Ready. The labs use the engine at {engine.url}.")
