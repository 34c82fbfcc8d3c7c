import signal
import webbrowser
from contextlib import suppress
from pathlib import Path

import click


@click.command("start")
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
@click.option("--port", type=click.IntRange(1, 65535), help="JupyterLab's port.  [default: 8888]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--no-spark", is_flag=True, hidden=True)  # Spark now waits until a chapter asks.
def command(folder: Path | None, port: int | None, no_browser: bool, no_spark: bool) -> None:
    """Set up what the first chapters need, and open the book in JupyterLab.

    Later chapters prepare the rest when they are first run. `setup` prepares it all now.

    The chapters are copied to DIR, never over your edits. Without DIR, a clone is used as it is,
    and an installed listenerlab uses the copy that you are in, or else ~/kafka-listeners.
    """
    from listenerlab.book import chapters, copy, lab
    from listenerlab.stack import cleanup
    from listenerlab.stack.paths import ROOT, RUN, WORKSPACE
    from listenerlab.stack.setup import set_up_the_first_chapter

    lab.choose_port(port)  # A port that is taken is better known before set-up than after.
    folder = (folder or WORKSPACE).resolve()
    if folder != ROOT:
        for name in copy.refresh(folder):
            click.echo(f"Kept your {name}. Move it away to get this release's.")
        click.echo(f"Your copy of the book is in {folder}. Run commands from there.")
    engine = set_up_the_first_chapter()
    first = chapters.notebooks()[0].relative_to(ROOT).as_posix()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with lab.serving(engine, folder, first, lab.choose_port(port)) as (url, server):
        click.echo(f"\nThe book is at\n\n    {url}\n\nCtrl-C stops it.")
        if not no_browser:
            webbrowser.open(url)
        with suppress(KeyboardInterrupt):
            server.wait()
    if cleanup.running(engine):
        click.echo(f"\nA stack is still running. `{RUN} down` removes it.")
