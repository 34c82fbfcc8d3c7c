"""From the probe's observations to a Trace."""

from collections.abc import Sequence

from listenerlab.diagnosis.kubernetes import Scene
from listenerlab.diagnosis.observation import Observation
from listenerlab.diagnosis.remarks import differences, remarks
from listenerlab.diagnosis.verdict import worded
from listenerlab.kafka.client import ClientSettings
from listenerlab.trace import Trace, judge


def diagnose(
    place: str,
    bootstrap: str,
    settings: ClientSettings,
    seen: Sequence[Observation],
    *,
    rootless: bool = False,
    group: str | None = None,
) -> Trace:
    """`seen` holds the bootstrap connections, and then one for each advertised broker.

    `bootstrap` is as the user wrote it. `rootless` says that no trusted certificate is a root.
    """
    steps = tuple(step for each in seen for step in each.steps)
    ruling = judge(steps)
    verdict, advice = worded(ruling, seen, settings, group, Scene.of(place, seen))
    return Trace(
        place=place,
        bootstrap=tuple(each.address for each in seen if each.broker is None),
        outcome=ruling.outcome,
        verdict=verdict,
        steps=steps,
        advice=(
            *advice,
            *remarks(seen, settings, group),
            *differences(bootstrap, settings, rootless),
        ),
        metadata=next((each.metadata for each in seen if each.metadata), None),
    )
