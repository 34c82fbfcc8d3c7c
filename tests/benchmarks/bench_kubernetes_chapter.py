"""The Kubernetes chapter alone, as a reader runs it: its warm time, and its peak memory."""

from bench_chapters import measure

from listenerlab import Kubernetes
from listenerlab.book import chapters


def run():
    with Kubernetes():  # This prepares the images, which a warm run has.
        pass
    yield from measure(chapters.BOOK / "11e-kubernetes.ipynb")
