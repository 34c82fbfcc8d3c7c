import sys

import click


@click.command("preflight")
@click.option("--no-spark", is_flag=True, help="Leave out what only the Spark chapters need.")
@click.option("--no-clients", is_flag=True, help="Leave out the clients in Java, Go and Node.js.")
@click.option("--kubernetes", is_flag=True, help="Also prepare and start the Kubernetes node.")
@click.option("--databases", is_flag=True, help="Also prepare the chapter on two databases.")
def command(no_spark: bool, no_clients: bool, kubernetes: bool, databases: bool) -> None:
    """Set up, start a real broker, and print a report to send to your instructor.

    It removes any lab stack that is running. It exits with 1 if anything failed.
    """
    from listenerlab.workshop.preflight import checks

    failed = False
    for check in checks(
        spark=not no_spark, clients=not no_clients, kubernetes=kubernetes, databases=databases
    ):
        click.echo(check)
        failed |= not check.ok
    click.echo("\nNot ready: see FAIL above." if failed else "\nReady for the workshop.")
    sys.exit(failed)
