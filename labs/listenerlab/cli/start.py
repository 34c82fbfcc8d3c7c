import signal
import webbrowser
from contextlib import ExitStack, suppress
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
    from listenerlab.stack.engine import Engine
    from listenerlab.stack.paths import ROOT, RUN, WORKSPACE
    from listenerlab.stack.setup import go_on_in_the_background, set_up_the_first_chapter

    lab.choose_port(port)  # A port that is taken is better known before set-up than after.
    folder = (folder or WORKSPACE).resolve()
    if folder != ROOT:
        for name in copy.refresh(folder):
            click.echo(f"Kept your {name}. Move it away to get this release's.")
        click.echo(f"Your copy of the book is in {folder}. Run commands from there.")
    first = chapters.notebooks()[0].relative_to(ROOT).as_posix()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as until_the_end:
        started = []

        def start_jupyter(engine: Engine) -> None:
            serving = lab.serving(engine, folder, first, lab.choose_port(port))
            started.append(until_the_end.enter_context(serving))

        engine = set_up_the_first_chapter(start_jupyter)
        [(url, server)] = started
        click.echo(f"\nThe book is at\n\n    {url}\n\nCtrl-C stops it.")
        go_on_in_the_background(engine)
        if not no_browser:
            webbrowser.open(url)
        with suppress(KeyboardInterrupt):
            server.wait()
    if cleanup.running(engine):
        click.echo(f"\nA stack is still running. `{RUN} down` removes it.")
