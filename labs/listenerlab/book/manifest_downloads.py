"""The Kubernetes manifests that the site offers. They name only public images."""

from pathlib import Path

from listenerlab.stack.paths import COMPOSE


def offered() -> dict[str, str]:
    """The text of each, by its file's name."""
    paths = sorted(COMPOSE.glob("kubernetes/*.yaml"))
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


def of_a_chapter(notebook: Path) -> list[str]:
    """Those that its code names, in the order in which it does."""
    text = notebook.read_text(encoding="utf-8")
    places = {name: text.find(f'"{name}\\"') for name in offered()}
    return sorted((name for name in places if places[name] >= 0), key=places.__getitem__)
