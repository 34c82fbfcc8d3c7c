import os
import shutil
import sys
from pathlib import Path

import click

from listenerlab.errors import BadInput


@click.command("exec", context_settings={"allow_interspersed_args": False})
@click.argument("program", nargs=-1, required=True, type=click.UNPROCESSED)
def command(program: tuple[str, ...]) -> None:
    """Run a program where the lab's engine and published ports are.

    With your own Docker that is simply here. With the private engine it is inside that engine's
    network namespace: `exec docker ps`, `exec python my_client.py`.
    """
    from listenerlab.stack import engine, packages

    # A program of the environment's, such as python or pytest, may use any of its packages.
    if Path(shutil.which(program[0]) or sys.executable).is_relative_to(sys.prefix):
        packages.ensure("book")
    if not shutil.which(program[0]):
        raise BadInput(f"There is no program {program[0]!r}.", "Install it, or give its path.")
    found = engine.ensure()
    argv = found.on_host(list(program))
    os.execvpe(argv[0], argv, {**os.environ, "DOCKER_HOST": found.url})
