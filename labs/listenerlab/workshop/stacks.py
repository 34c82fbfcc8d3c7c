"""What runs an incident's file: a Compose stack, or the Kubernetes node."""

from pathlib import Path
from typing import Self

from listenerlab.stack.kubernetes.cluster import Kubernetes
from listenerlab.stack.lifecycle import Stack
from listenerlab.workshop.cases import Case


class ManifestStack(Kubernetes):
    """A cluster that holds one manifest, and nothing else, after each `up()`."""

    def __init__(self, manifest: Path) -> None:
        super().__init__()
        self.manifest = manifest

    def up(self, *services: str, timeout: float = 90) -> Self:
        was_up = self.is_up()
        super().up(*services, timeout=timeout)
        if was_up:
            self.clear()
        self.apply(self.manifest.absolute())
        return self


def stack_for(case: Case, path: Path) -> Stack:
    """`path` is a copy of the file of `case`."""
    return ManifestStack(path) if case.is_manifest else Stack(path)


def file_of(stack: Stack) -> Path:
    return stack.manifest if isinstance(stack, ManifestStack) else stack.path
