"""The files of one project, from disk or from pasted text."""

import os.path
from collections.abc import Mapping

from listenerlab.readers.decoding import Decode, load


class Sources:
    """Remembers each text that it hands out, so that a fix can be tried on a copy of them.

    `saved` holds files that are not decoded yet, since how depends on what they are wanted for.
    """

    def __init__(self, texts: Mapping[str, str], saved: Mapping[str, bytes], on_disk: bool) -> None:
        self.texts = dict(texts)
        self.saved = saved
        self.on_disk = on_disk
        self.notes: list[str] = []

    def read(self, name: str, decode: Decode) -> str | None:
        """None unless it is a plain file: a Compose file may name a device or a pipe."""
        if name not in self.texts:
            if name in self.saved:
                self.texts[name] = decode(self.saved[name], name)
            elif self.on_disk and os.path.isfile(name):  # noqa: PTH113 (never raises)
                self.texts[name] = decode(load(name), name)
        return self.texts.get(name)
