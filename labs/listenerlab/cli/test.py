import os
import sys
from pathlib import Path

import click

# Each program that tests/platforms runs, and its package.
_READERS_HAVE = {
    "/usr/lib/podman/aardvark-dns": "aardvark-dns",
    "/usr/lib/podman/netavark": "netavark",
    "docker-registry": "docker-registry",
    "fuse-overlayfs": "fuse-overlayfs",
    "mmdebstrap": "mmdebstrap debian-archive-keyring",
    "newuidmap": "uidmap",
    "podman": "podman",
    "rootlesskit": "rootlesskit",
    "slirp4netns": "slirp4netns",
    "socat": "socat",
    "tinyproxy": "tinyproxy-bin",
}


@click.command(
    "test", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
@click.option("--quick", is_flag=True, help="Only what needs no container and no browser.")
@click.option("--thorough", is_flag=True, help="Also the slow tests that try further cases.")
@click.argument("pytest_arguments", nargs=-1, type=click.UNPROCESSED)
def command(pytest_arguments: tuple[str, ...], quick: bool, thorough: bool) -> None:
    """Run the linters, the tests and every chapter, then build the site and test that.

    Arguments go to pytest, and the linters are then left out: `test tests/prediction`, `test
    book/03-docker.ipynb`. `test tests/site` first executes the chapters whose code has changed
    since they last ran.
    """
    from listenerlab.book import browser, execute, site
    from listenerlab.stack import debian, log_clients, sarif_schema
    from listenerlab.stack.prerequisites import check_clone
    from listenerlab.stack.setup import set_up, set_up_the_host
    from listenerlab.workshop import kit

    check_clone("test")
    if quick:
        engine = None
        set_up_the_host(site=True)
    else:
        engine = set_up(kubernetes=True, databases=True, site=True)
    kit.wheels().fetch()  # The tests run with no network, and some of them install the book.
    sarif_schema.SCHEMA.fetch()
    if not pytest_arguments and (status := execute.lint()):
        sys.exit(status)
    if engine is None:
        sys.exit(execute.run_quick_tests(pytest_arguments))
    paths = [Path(argument.partition("::")[0]).resolve() for argument in pytest_arguments]
    chosen = [path for path in paths if path.exists()]
    if not chosen or any(map(log_clients.TESTS.is_relative_to, chosen)):  # They take a minute.
        for download in log_clients.downloads(engine.machine).values():
            download.fetch()
    if not pytest_arguments or os.geteuid() == 0:  # A few chosen tests may need no browser.
        browser.ensure()
    if engine.is_private:  # Only then can the tests stand up other engines, apart from the machine.
        debian.install(_READERS_HAVE, "to try the book on the engines that readers have")
    if status := execute.run_pytest(engine, pytest_arguments, thorough=thorough):
        sys.exit(status)
    if not pytest_arguments:  # The tests in tests/site have built it.
        click.echo(site.whereabouts())
