import os
import sys

import click


@click.command("bench")
@click.argument("names", nargs=-1)
def command(names: tuple[str, ...]) -> None:
    """Run the benchmarks, or those that are named, each beside its baseline."""
    from listenerlab.book import browser
    from listenerlab.stack.paths import ROOT
    from listenerlab.stack.prerequisites import check_clone
    from listenerlab.stack.setup import set_up
    from listenerlab.workshop import kit

    check_clone("bench")
    engine = set_up(databases=not names or bool({"chapters", "databases"} & {*names}), site=True)
    kit.wheels().fetch()  # The size of a plain install is measured with no network.
    if os.geteuid() == 0:  # Anyone else is told what to install by the benchmark that needs it.
        browser.ensure()
    argv = engine.on_host([sys.executable, str(ROOT / "tests" / "benchmarks"), *names])
    os.execvp(argv[0], argv)
