"""The parts of the site that answer: the front page's toggle and the widgets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from listenerlab.book import chapters
from listenerlab.stack.paths import COMPOSE
from listenerlab.views.pod_board import PodBoard
from listenerlab.views.site import (
    board,
    carried,
    cluster_control,
    front,
    kubernetes_control,
    listener_control,
)
from listenerlab.views.site.control import Control

MODELLED = "three-brokers"


class FrontToggle(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        html = front.toggle(
            (COMPOSE / "docker.yaml").read_text(encoding="utf-8")
        )
        return [nodes.raw("", html, format="html")]


def _html(doctree: nodes.document) -> Iterator[nodes.raw]:
    return (
        raw for raw in doctree.findall(nodes.raw) if raw.get("format") == "html"
    )


def _control(recording: str, source: Path) -> Control | None:
    """The control that a widget's recording stands for, if it is one."""
    if data := carried.data("switchboard", recording):
        return listener_control.build(*board.restored(data))
    if data := carried.data("pods", recording):
        return kubernetes_control.build(PodBoard(**data))
    data = carried.data("cluster", recording)
    # Any other cluster keeps only its recording, since the model is tested against this one.
    if data and MODELLED in chapters.stacks(source):
        written = (COMPOSE / f"{MODELLED}.yaml").read_text(encoding="utf-8")
        return cluster_control.build(written, **data)
    return None


def revive_widgets(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for raw in _html(doctree):
        recording = raw.astext()
        if control := _control(recording, Path(app.env.doc2path(page))):
            raw[:] = [nodes.Text(control.above(recording))]
            answers = Path(app.outdir, "_static", "answers", control.file)
            answers.parent.mkdir(parents=True, exist_ok=True)
            answers.write_text(control.script, encoding="utf-8")


def add_scripts(
    app: Sphinx, page: str, _: str, context: Any, tree: nodes.document | None
) -> None:
    if page == "search":
        app.add_js_file("search-errors.js")
    elif tree and any(
        'class="lab-control"' in raw.astext() for raw in _html(tree)
    ):
        app.add_js_file("controls.js")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("front-toggle", FrontToggle)
    app.connect("doctree-resolved", revive_widgets)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True}
