"""Waiting for Kafka to answer, and saying why when it will not."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress

from docker.errors import APIError
from docker.models.containers import Container

from listenerlab.errors import BrokerWontStart, LabError, full_disk
from listenerlab.stack.containers import log
from listenerlab.stack.process import last_lines

# A broker logs errors that it survives, too. These words begin the ones that it does not.
_FATAL = re.compile(
    r'^Exception in thread "main"'
    r"|ERROR .*(Unable to start acceptor|[Ff]atal (error|exception|fault))",
    re.M,
)
_EXCEPTION = re.compile(
    r"^(?:Exception in thread \S+ |Caused by: )?(?:[\w$]+\.)+[\w$]*(?:Exception|Error): (.+)", re.M
)
# Layers that Kafka wraps around the message that matters.
_WRAPPER = re.compile(
    r"(?:[\w$]+\.)+[\w$]*Exception: |Unable to start acceptor|Received a fatal error|Error while"
)


def reason(log: str) -> str:
    """Kafka's own explanation, out of the log of a broker that has exited."""
    fatal = _FATAL.search(log)
    messages = _EXCEPTION.findall(log, fatal.start() if fatal else 0)
    for message in (*(m for m in messages if not _WRAPPER.match(m)), *reversed(messages)):
        return str(message).strip()
    return (log.strip().splitlines() or ["it exited and logged nothing"])[-1]


def wait_until_ready(nodes: Mapping[str, Container], timeout: float) -> None:
    """Return when every node answers. Raise as soon as any of them exits."""
    deadline = time.monotonic() + timeout
    waiting = dict(nodes)
    while waiting:
        for name, node in waiting.items():
            node.reload()
            if node.status == "exited":
                said, killed = log(node), node.attrs["State"]["OOMKilled"]
                why = "it ran out of memory" if killed else reason(said)
                raise full_disk(said) or BrokerWontStart(name, why)
        name, node = next(iter(waiting.items()))
        if _answers(node):
            del waiting[name]
        elif time.monotonic() > deadline:
            raise LabError(
                f"{name} is running, but has not answered in {timeout:g} s. Its log ends:\n"
                + last_lines(log(node), 4),
                "A broker answers only once it has reached its controllers, so check their "
                "addresses and that enough of them are running.",
            )


def _answers(node: Container) -> bool:
    """Waits only briefly, since another node may exit meanwhile."""
    # Not a detached command to poll, whose end Podman notices only after minutes.
    with suppress(APIError):  # It is exiting, which the next round will see.
        if node.exec_run(["timeout", "2", "kafka-ready"]).exit_code == 0:
            return True
    time.sleep(0.05)
    return False


def wait_until_healthy(services: Mapping[str, Container], timeout: float) -> None:
    """For images that are not ours, of which we know only what Docker does."""
    deadline = time.monotonic() + timeout
    for name, container in services.items():
        while (health := _health(container)) == "starting" and time.monotonic() < deadline:
            time.sleep(0.2)
        state = container.attrs["State"]
        if state["Status"] == "exited" and state["ExitCode"]:
            fault = f"has exited with status {state['ExitCode']}"
        elif health in ("starting", "unhealthy"):
            fault = "is running, but has not passed its health check"
        else:
            continue
        raise LabError(
            f"{name} {fault}. Its log ends:\n{last_lines(log(container), 4)}",
            f"The rest of the stack is up. stack.logs({name!r}) has the whole log.",
        )


def _health(container: Container) -> str | None:
    container.reload()
    state = container.attrs["State"]
    return (state.get("Health") or {}).get("Status") if state["Status"] == "running" else None
