"""What must be downloaded, started or built: for the first chapter, or for all of them.

Whatever is left out is prepared when a chapter asks for it. Each step first looks whether it has
been done, so a second call downloads nothing.
"""

import threading
from collections.abc import Callable
from pathlib import Path

from listenerlab.errors import LabError
from listenerlab.stack import (
    base_image,
    codemirror,
    engine,
    image,
    jars,
    java,
    packages,
    prerequisites,
    progress,
    pyodide,
    tools,
    trial,
)
from listenerlab.stack.clients import TESTCONTAINERS
from listenerlab.stack.downloads import NotDownloaded
from listenerlab.stack.kubernetes import programs
from listenerlab.stack.paths import CACHE
from listenerlab.stack.together import together

WITHOUT_THE_CLIENTS = 'The chapter "Your application" and its incident will need a network.'


def set_up_the_first_chapter(start_jupyter: Callable[[engine.Engine], object]) -> engine.Engine:
    """JupyterLab and one image. `start_jupyter` is called while the image is still being built."""
    found = _usable_engine()

    def on_the_host() -> None:
        packages.ensure("jupyter")
        start_jupyter(found)

    _prepare(found, lambda: image.build_the_first(found), on_the_host)
    return found


def go_on_in_the_background(found: engine.Engine) -> None:
    """What the first chapter is better for, but need not wait for."""

    def tune() -> None:
        try:
            image.tune_the_first(found)
        except LabError as error:
            progress.notice(f"The book works, but its brokers will start more slowly. {error}")

    threading.Thread(target=tune, daemon=True).start()


def set_up(
    *,
    spark: bool = True,
    clients: bool = True,
    kubernetes: bool = False,
    databases: bool = False,
    site: bool = False,
) -> engine.Engine:
    """All that the chapters need, and with `site` all that the site and the tests need too.

    Kubernetes and the databases each serve one chapter, so they are prepared only if asked for.
    """
    found = _usable_engine()
    tags = [image.DEFAULT, image.ZOOKEEPER, *([image.SPARK] if spark else [])]

    def with_the_clients() -> None:
        try:
            set_up_the_clients(found)
        except NotDownloaded as error:
            # A kit from an earlier release lacks them, and every other chapter does without.
            progress.notice(f"{WITHOUT_THE_CLIENTS} A download failed: {error}")

    _prepare(
        found,
        lambda: image.build_all(found, tags),
        lambda: set_up_the_host(spark=spark, site=site),
        *([with_the_clients] if clients else []),
        *([lambda: set_up_kubernetes(found)] if kubernetes else []),
        *([lambda: set_up_the_databases(found)] if databases else []),
    )
    return found


def set_up_the_clients(found: engine.Engine) -> None:
    """The programs in Java, Go and Node.js that one chapter runs."""
    together(lambda: image.build_all(found, [image.CLIENTS]), TESTCONTAINERS.fetch)


def set_up_kubernetes(found: engine.Engine) -> None:
    try:
        image.build_all(found, [image.KUBERNETES])
    except programs.NotBuilt as error:
        progress.notice(f"{error.cause} The node is left out.")


def set_up_the_databases(found: engine.Engine) -> None:
    image.build_all(found, [image.DATABASES])


def set_up_the_host(*, spark: bool = True, site: bool = False) -> None:
    """The part of `set_up` that needs no engine."""
    packages.ensure(("dev" if site else "book") if spark else "jupyter")
    tools.compose_command()
    if spark:
        java.ensure()
        jars.spark_connector().fetch()
    if site:
        pyodide.RUNTIME.fetch()
        try:
            pyodide.node()
            codemirror.EDITOR.fetch()
        except NotDownloaded as error:
            # A kit has no Node.js, and an older one has no editor. Only the site needs them.
            progress.notice(f"Building the site will need a network. {error.remedy}")


def _usable_engine() -> engine.Engine:
    """Whatever rules this machine out is said here, before anything long begins."""
    found = engine.ensure()
    prerequisites.check_memory(found.info["MemTotal"])
    if not image.is_built(found):
        prerequisites.check_disk(CACHE, 2)
        if not found.is_desktop:  # whose disk is inside its virtual machine
            prerequisites.check_disk(Path(found.info["DockerRootDir"]), 4)
    return found


def _prepare(found: engine.Engine, *works: Callable[[], None]) -> None:
    def try_the_engine() -> None:
        with engine.translated():
            if base := base_image.existing(found):  # If there is none, building it has a trial.
                trial.check(found, base)

    together(*works, tools.compose_command, try_the_engine)
