"""The `listenerlab` command. Each subcommand is the `command` of a module in this package."""

import sys
from importlib import import_module
from pathlib import Path

import click

from listenerlab.errors import BadInput, LabError, full_disk


class _Commands(click.Group):
    """Imports a subcommand only when it is asked for, which keeps `check` and `doctor` quick.

    `--help` asks for all of them, so a command imports what the extras provide in its body.
    """

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except ModuleNotFoundError as missing:
            name = ctx.invoked_subcommand
            extra = "spark" if name == "pipeline" else "book"
            error = LabError(
                f"`{name}` needs {missing.name}.",
                f"Install listenerlab with its `{extra}` extra, or use `./run {name}` in a clone.",
            )
        except LabError as raised:
            error = raised
        except BrokenPipeError:  # click ends quietly, as `| head` expects.
            raise
        except OSError as raised:
            error = full_disk(raised) or LabError(str(raised), "Correct that, then try again.")
        click.echo(f"listenerlab: {error}", err=True)
        sys.exit(2 if isinstance(error, BadInput) else 1)


@click.group("listenerlab", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="listenerlab")
def main() -> None:
    """Find out why a Kafka client cannot connect, and run the book that teaches it."""
