"""Runs a reader's `kubectl port-forward` commands on the lab's laptop."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from listenerlab.errors import BadInput, LabError
from listenerlab.views import notebook

if TYPE_CHECKING:
    from listenerlab import Kubernetes
    from listenerlab.stack.job import Job


@dataclass(frozen=True, repr=False)
class Forwards:
    """Each command with its job. A notebook shows what they have printed."""

    jobs: tuple[tuple[str, "Job"], ...]

    def __repr__(self) -> str:
        return "".join(f"laptop$ {command}\n{job.output}" for command, job in self.jobs)

    def _repr_html_(self) -> str:
        return "".join(notebook.terminal("laptop", line, job.output) for line, job in self.jobs)


@contextmanager
def port_forwards(cluster: "Kubernetes", commands: str) -> Iterator[Forwards]:
    """For one `with` block, the laptop runs these commands, which are one on each line."""
    lines = [line.strip() for line in commands.replace("\\\n", " ").splitlines()]
    wanted = [(line, _words(line)) for line in lines if line and not line.startswith("#")]
    with ExitStack() as running:
        jobs = []
        for line, words in wanted:
            jobs.append((line, job := cluster.spawn("laptop", words)))
            running.callback(job.stop)
        for line, job in jobs:
            try:
                job.wait_for("Forwarding from")
            except LabError:
                raise BadInput(f"`{line}` did not open its port: {job.output.strip()}") from None
        yield Forwards(tuple(jobs))


def _words(line: str) -> list[str]:
    try:
        words = shlex.split(line.removesuffix("&"), comments=True)
    except ValueError:
        words = []
    if words[:1] != ["kubectl"] or "port-forward" not in words:
        raise BadInput(
            f"`{line}` is not a `kubectl port-forward` command.", "Write one on each line."
        )
    return words
