"""What must be downloaded, started or built: for the first chapter, or for all of them.

Whatever is left out is prepared when a chapter asks for it. Each step first looks whether it has
been done, so a second call downloads nothing.
"""

from collections.abc import Callable, Collection
from pathlib import Path

from listenerlab.stack import (
    base_image,
    engine,
    image,
    jars,
    java,
    packages,
    prerequisites,
    pyodide,
    tools,
    trial,
)
from listenerlab.stack.paths import CACHE
from listenerlab.stack.together import together


def set_up_the_first_chapter() -> engine.Engine:
    """JupyterLab and one image."""
    found = _usable_engine()
    _prepare(found, [image.DEFAULT], lambda: packages.ensure("jupyter"))
    return found


def set_up(*, spark: bool = True, site: bool = False) -> engine.Engine:
    """All that the chapters need, and with `site` all that the site and the tests need too."""
    found = _usable_engine()

    def on_the_host() -> None:
        packages.ensure(("dev" if site else "book") if spark else "jupyter")
        if spark:
            java.ensure()
            jars.spark_connector().fetch()
        if site:
            pyodide.RUNTIME.fetch()

    _prepare(found, [tag for tag in image.TAGS if spark or tag != image.SPARK], on_the_host)
    return found


def _usable_engine() -> engine.Engine:
    """Whatever rules this machine out is said here, before anything long begins."""
    found = engine.ensure()
    prerequisites.check_memory(found.info["MemTotal"])
    if not image.is_built(found):
        prerequisites.check_disk(CACHE, 2)
        if not found.is_desktop:  # whose disk is inside its virtual machine
            prerequisites.check_disk(Path(found.info["DockerRootDir"]), 4)
    return found


def _prepare(found: engine.Engine, tags: Collection[str], on_the_host: Callable[[], None]) -> None:
    def try_the_engine() -> None:
        with engine.translated():
            if base := base_image.existing(found):  # If there is none, building it has a trial.
                trial.check(found, base)

    together(
        lambda: image.build_all(found, tags), on_the_host, tools.compose_command, try_the_engine
    )
