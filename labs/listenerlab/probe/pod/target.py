"""The pod in which the client runs."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile

from listenerlab.catalogue import kubernetes_advice as words
from listenerlab.catalogue.text import quoted
from listenerlab.errors import BadInput
from listenerlab.probe.dialler import Dialler
from listenerlab.probe.pod import ephemeral
from listenerlab.probe.pod.facts import Facts
from listenerlab.probe.pod.kubectl import Kubectl
from listenerlab.probe.relay.relayed import Relayed
from listenerlab.probe.relay.running import IMAGE_VARIABLE, complaint, started

_PLACE = re.compile(r"pod:([a-z0-9][a-z0-9-]{0,62})/([a-z0-9][a-z0-9.-]{0,252})")
# How the runtimes say that there is no python3, and how kubectl says that it is too old to work.
_NO_PYTHON = re.compile(rb"executable|no such file|terminated with exit code", re.I)


class Pod:
    """The running pod that `pod:NAMESPACE/NAME` names. `say` tells the user what happens to it."""

    def __init__(self, place: str, say: Callable[[str], None]) -> None:
        named = _PLACE.fullmatch(place)
        if not named:
            raise BadInput(
                f"--from cannot be '{quoted(place, 60)}': doctor needs a namespace and a pod.",
                "Write pod:NAMESPACE/NAME, as in pod:default/orders-0. `kubectl get pods "
                "--all-namespaces` lists both.",
            )
        self._say, self._kubectl = say, Kubectl(named[1])
        self._facts = Facts(self._kubectl, named[2])

    @contextmanager
    def dialler(self) -> Iterator[Dialler]:
        pod = self._facts
        self._say(words.CONTEXT.format(pod=pod.full_name, context=quoted(self._kubectl.context)))
        with self._relay() as relayed:
            yield relayed
            # A pod that goes takes its network away, which would look like a fault.
            if relayed.has_ended or Facts(self._kubectl, pod.name).uid != pod.uid:
                raise BadInput(
                    f"The pod {pod.full_name}, or the relay in it, stopped during the check.",
                    "Run doctor again.",
                )

    @contextmanager
    def _relay(self) -> Iterator[Relayed]:
        pod = self._facts
        for container in (*ephemeral.earlier(pod), *pod.running):
            with self._relay_in(container) as relayed:
                if isinstance(relayed, Relayed):
                    self._say(words.ADDING_NOTHING.format(container=container))
                    yield relayed
                    return
        container = ephemeral.provide(self._kubectl, pod, self._say)
        with self._relay_in(container) as relayed:
            if not isinstance(relayed, Relayed):
                raise BadInput(
                    f"The relay does not run in the container {container}: {relayed}",
                    f"Set {IMAGE_VARIABLE} to an image that has Python 3.7 or later as python3.",
                )
            yield relayed

    @contextmanager
    def _relay_in(self, container: str) -> Iterator[Relayed | str]:
        """Gives kubectl's words instead if the container has no Python that will do."""
        command = [*self._kubectl.command, "exec", "--stdin", self._facts.name]
        command += [f"--container={container}", "--", "python3", "-I", "-B"]
        with TemporaryFile() as errors:
            with started(command, errors) as relayed:
                if relayed:
                    yield relayed
                    return
            errors.seek(0)
            said = errors.read(8000)
        # After any other failure, an added container would be out of reach as well.
        has_crashed = container not in Facts(self._kubectl, self._facts.name).running
        if not (_NO_PYTHON.search(said) or (has_crashed and container in self._facts.running)):
            raise self._kubectl.failure("exec", said)
        yield complaint(said)
