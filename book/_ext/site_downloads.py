"""Each chapter offers its notebook, without outputs, and the files that it runs."""

import json
from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from listenerlab.book import (
    chapters,
    compose_downloads,
    notebook_downloads,
    plain_downloads,
    repository,
)


def link(page: str, file: str) -> str:
    """A link from `page` to a file under downloads/."""
    href = relative_uri(f"{page}.html", f"downloads/{file}")
    return f'<a href="{escape(href)}" download>{escape(Path(file).name)}</a>'


def place(app: Sphinx, file: str) -> Path:
    """Where to write a file under downloads/."""
    target = Path(app.outdir, "downloads", file)
    target.parent.mkdir(parents=True, exist_ok=True)
    return target


def offer(app: Sphinx, doctree: nodes.document, page: str) -> None:
    source = Path(app.env.doc2path(page))
    if source.suffix != ".ipynb":
        return
    # A chapter is a notebook that says how long it takes.
    time = next(
        (
            p
            for p in doctree.findall(nodes.paragraph)
            if p.astext()[:5] == "Time:"
        ),
        None,
    )
    if time is None:
        return
    # The original, because the staged copy has a run's checks and notes in it.
    original = chapters.BOOK / source.name
    notebook = notebook_downloads.standalone(
        original, repository.address(), app.config.html_baseurl
    )
    place(app, source.name).write_text(
        json.dumps(notebook, indent=1), encoding="utf-8"
    )
    html = _links(page, original)
    time.parent.insert(
        time.parent.index(time) + 1, nodes.raw("", html, format="html")
    )


def _links(page: str, notebook: Path) -> str:
    offered, stacks = compose_downloads.offered(), chapters.stacks(notebook)
    files = [f"compose/{offered[s].name}" for s in stacks if s in offered]
    for folder in plain_downloads.FOLDERS:
        files += [f"{folder.name}/{n}" for n in folder.of_a_chapter(notebook)]
    links = " ".join(link(page, file) for file in [notebook.name, *files])
    html = f'<p class="lab-downloads"><strong>Download:</strong> {links}</p>'
    front = relative_uri(f"{page}.html", "book/index.html")
    for stack in (stack for stack in stacks if stack not in offered):
        html += (
            f'<p class="lab-caption"><code>{escape(stack)}.yaml</code> '
            "does not work outside the lab, so it comes only "
            f'<a href="{front}#get-the-book">with the whole book</a>.</p>'
        )
    return html


def write_files(app: Sphinx, error: Exception | None) -> None:
    if not error and app.builder.format == "html":
        for name, text in compose_downloads.offered().values():
            place(app, f"compose/{name}").write_text(text, encoding="utf-8")
        for folder in plain_downloads.FOLDERS:
            for name, text in folder.offered().items():
                target = place(app, f"{folder.name}/{name}")
                target.write_text(text, encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("site_repository")
    app.connect("doctree-resolved", offer)
    app.connect("build-finished", write_files)
    return {"parallel_read_safe": True}
