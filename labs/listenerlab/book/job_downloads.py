"""The PySpark job that the site offers, with its SQL and its connector's settings."""

from pathlib import Path

from listenerlab.stack.paths import COMPOSE


def offered() -> dict[str, str]:
    """The text of each, by its file's name."""
    paths = sorted(path for path in COMPOSE.glob("databases/*") if path.is_file())
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


def of_a_chapter(notebook: Path) -> list[str]:
    """Those that its code names."""
    text = notebook.read_text(encoding="utf-8")
    return [name for name in offered() if f'\\"{name}\\"' in text]
