"""The files in compose/ that the site offers just as the lab runs them."""

from dataclasses import dataclass
from pathlib import Path

from listenerlab.stack.paths import COMPOSE


@dataclass(frozen=True)
class Folder:
    """One folder of compose/. It has the same name under the site's downloads/."""

    name: str

    def offered(self) -> dict[str, str]:
        """The text of each file, by its name."""
        paths = sorted(path for path in COMPOSE.glob(f"{self.name}/[!.]*") if path.is_file())
        return {path.name: path.read_text(encoding="utf-8") for path in paths}

    def of_a_chapter(self, notebook: Path) -> list[str]:
        """The files that its code names, in the order in which it does."""
        text = notebook.read_text(encoding="utf-8")
        places = {name: text.find(f'"{name}\\"') for name in self.offered()}
        return sorted((name for name in places if places[name] >= 0), key=places.__getitem__)


MANIFESTS = Folder("kubernetes")
JOB = Folder("databases")
FOLDERS = (MANIFESTS, JOB)
