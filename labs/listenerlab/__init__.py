"""The lab kit of *Kafka Listeners, Hands On*.

A :class:`Stack` is a set of real containers. A :class:`Trace` is the story of one client's
attempt to use them::

    stack = Stack("docker").up()
    trace = stack.probe("app", "kafka0:9092")
    assert trace.outcome == "advertised-unreachable"
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from listenerlab import _released
from listenerlab.errors import BadInput, BrokerWontStart, LabError
from listenerlab.trace import Outcome, Trace

if TYPE_CHECKING:
    from listenerlab.lessons.lesson import Lesson
    from listenerlab.stack.kubernetes.cluster import Kubernetes
    from listenerlab.stack.lifecycle import Stack
    from listenerlab.views.capture import Capture
    from listenerlab.views.cluster_widget import ClusterWidget
    from listenerlab.views.kubernetes_widget import KubernetesWidget
    from listenerlab.views.listener_widget import ListenerWidget
    from listenerlab.views.meant import meant_to_fail
    from listenerlab.workshop.incident import Incident

__all__ = [
    "BadInput",
    "BrokerWontStart",
    "Capture",
    "ClusterWidget",
    "Incident",
    "Kubernetes",
    "KubernetesWidget",
    "LabError",
    "Lesson",
    "ListenerWidget",
    "Outcome",
    "Stack",
    "Trace",
    "meant_to_fail",
]

# Loaded on first use, so that the package imports in a browser and without the `book` extra.
_LAZY = {
    "Capture": "views.capture",
    "Incident": "workshop.incident",
    "ClusterWidget": "views.cluster_widget",
    "Kubernetes": "stack.kubernetes.cluster",
    "KubernetesWidget": "views.kubernetes_widget",
    "Lesson": "lessons.lesson",
    "Stack": "stack.lifecycle",
    "ListenerWidget": "views.listener_widget",
    "meant_to_fail": "views.meant",
}


def __getattr__(name: str) -> Any:
    if name in _released.MOVED:
        return import_module(f"{__name__}.{name}")
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


def _draw(story: Any, **_: Any) -> dict[str, str]:
    """A Trace, or the Explanation that holds one."""
    view = "notebook" if isinstance(story, Trace) else "explanation"
    bundle: dict[str, str] = import_module(f"{__name__}.views.{view}").mimebundle(story)
    return bundle


# A Trace draws itself in a notebook. It is joined to its view here, since views import it.
Trace._repr_mimebundle_ = _draw
_released.install()
