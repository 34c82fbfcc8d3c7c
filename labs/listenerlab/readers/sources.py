"""The files of one project, from disk or from pasted text."""

import os.path
from collections.abc import Mapping
from pathlib import Path

from listenerlab.deployment import Saved
from listenerlab.readers.decoding import Decode, encoding, load


class Sources:
    """Remembers each text that it hands out, so that a fix can be tried on a copy of them.

    `saved` holds files that are not decoded yet, since how depends on what they are wanted for.
    """

    def __init__(self, texts: Mapping[str, str], saved: Mapping[str, bytes], on_disk: bool) -> None:
        self.texts = dict(texts)
        self.saved = saved
        self.on_disk = on_disk
        self.notes: list[str] = []
        self.decoded: dict[str, Saved] = {}

    @staticmethod
    def normal(path: str | Path) -> str:
        """The one spelling of a path under which its text is kept."""
        return os.path.normpath(path)

    def read(self, name: str, decode: Decode) -> str | None:
        """None unless it is a plain file: a Compose file may name a device or a pipe."""
        exists = name in self.saved or (self.on_disk and os.path.isfile(name))  # noqa: PTH113 (never raises)
        if exists and name not in self.texts:
            data = self.saved[name] if name in self.saved else load(name)
            self.texts[name] = decode(data, name)
            self.decoded[name] = Saved(data, encoding(data, decode))
        return self.texts.get(name)
