import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from listenerlab.catalogue.text import printable
from listenerlab.errors import BadInput
from listenerlab.stack.paths import RUN

if TYPE_CHECKING:
    from listenerlab.workshop.incident import Incident

_name = click.argument("name", required=False)
_team = click.option(
    "--team",
    metavar="FOLDER",
    type=click.Path(path_type=Path),
    help="Your team's own incidents.  [default: LISTENERLAB_TEAM_INCIDENTS, or the last used]",
)


def _incident(name: str | None, team: Path | None) -> "Incident":
    from listenerlab.workshop.incident import Incident

    return Incident(name, team=team)


def _set_up() -> None:
    """Everything must be in place, and this process must be where the published ports are."""
    from listenerlab.stack.setup import set_up

    set_up(spark=False, clients=False).enter()


@click.group("incident")
def command() -> None:
    """Repair broken stacks, and have your fix graded.

    NAME is an incident's number or name. Leave it out to mean the one you used last. A team's own
    incidents are T1, T2 and so on.
    """


@command.command("list")
@_team
def list_all(team: Path | None) -> None:
    """Show every incident, and how far you have got."""
    from listenerlab.workshop.incident import Incident

    click.echo(Incident.list(team=team))


@command.command()
@_name
@_team
def start(name: str | None, team: Path | None) -> None:
    """Make your copy of its Compose file or manifest, and bring the stack up."""
    incident = _incident(name, team)
    _set_up()
    click.echo(incident.start())
    click.echo(f"\nLook around with `{RUN} at PLACE COMMAND` and `{RUN} logs SERVICE`.")
    click.echo(f"Then `{RUN} incident verify`, or `{RUN} incident hint`.")


@command.command()
@_name
@_team
def hint(name: str | None, team: Path | None) -> None:
    """Show one more hint."""
    click.echo(_incident(name, team).hint())


@command.command()
@_name
@_team
def verify(name: str | None, team: Path | None) -> None:
    """Start your file afresh and grade it. Exits with 1 until it is solved."""
    incident = _incident(name, team)
    _set_up()
    click.echo(grade := incident.verify())
    sys.exit(0 if grade.passed else 1)


@command.command()
@_name
@_team
def solution(name: str | None, team: Path | None) -> None:
    """Show the cause and one fix, without touching your file."""
    click.echo(_incident(name, team).solution())


@command.command()
@_name
@_team
@click.option("--yes", is_flag=True, help="Discard your edits without asking.")
def reset(name: str | None, team: Path | None, yes: bool) -> None:
    """Put the broken file back."""
    incident = _incident(name, team)
    if incident.is_edited and not yes:
        click.confirm(f"Discard your edits to {incident.path}?", abort=True)
    incident.reset(discard_my_edits=True)
    click.echo(f"{incident.path} is broken again. `{RUN} incident start` brings it up.")


@command.command()
@click.argument("folder", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Make FOLDER, with an example to turn into an incident of your own."""
    from listenerlab.workshop.authoring import create

    create(folder)
    there = shlex.quote(str(folder))
    click.echo(f"Made {folder}. Break its compose.yaml, and write the ticket in incident.yaml.")
    click.echo(f"Then `{RUN} incident check {there}`.")


@command.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--run", is_flag=True, help="Try each on real brokers, not by the prediction.")
def check(folder: Path, run: bool) -> None:
    """Check that your own incidents fail as they say, and that their fixes pass.

    FOLDER is one incident, or a folder of them. Exits with 1 if one does not do as it says, with 2
    if one cannot be read, and with 3 if only --run can tell.
    """
    from listenerlab.workshop import authoring, cases

    entries, statuses = cases.team_entries(folder), set()
    if run:
        _set_up()
    for entry in entries:
        try:
            status, said = authoring.verdict(cases.read(entry), run=run)
        except BadInput as error:
            status, said = 2, [error.cause, error.remedy]
        statuses.add(status)
        word = {0: "ok  ", 3: "?   "}.get(status, "FAIL")
        lines = [f"{word} {entry.label} {entry.folder.name}", *(f"     {x}" for x in said if x)]
        click.echo("\n".join(map(printable, lines)))
    sys.exit(next((status for status in (2, 1, 3) if status in statuses), 0))


@command.command("hand-in")
@click.argument("your_name")
@click.option("--to", type=click.Path(path_type=Path), help="The file to write, or its folder.")
def hand_in(your_name: str, to: Path | None) -> None:
    """Write your name and your progress to a file, for the instructor."""
    from listenerlab.workshop import progress_file, room
    from listenerlab.workshop.incident import own_folder

    written = room.hand_in(own_folder() / progress_file.NAME, your_name, to)
    click.echo(f"Wrote {written}. Give that file to your instructor.")


@command.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for a spreadsheet.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def collect(paths: tuple[Path, ...], as_csv: bool, as_json: bool) -> None:
    """Show a room's progress as one table, from the files that were handed in.

    Each PATH is a file, or a folder of them. A file that cannot be read is named and left out.
    Exits with 1 if there was one, and with 2 if none could be read.
    """
    from listenerlab.workshop import room, room_table

    if as_csv and as_json:
        raise click.UsageError("Give --csv or --json, not both.")
    found = room.collect(paths)
    if as_json:
        click.echo(room_table.as_json(found))
    elif found.people:
        click.echo(room_table.as_csv(found) if as_csv else room_table.as_text(found), nl=not as_csv)
    for why in found.skipped.values():
        click.echo(f"Left out: {why}", err=True)
    if not found.people:
        remedy = f"Each person makes one with `{RUN} incident hand-in NAME`."
        raise BadInput("No progress file was found.", remedy)
    sys.exit(1 if found.skipped else 0)
