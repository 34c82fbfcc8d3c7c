"""Docker Engine and Docker Desktop, when the user has not said which runs the containers."""

from listenerlab.prediction.survey import HOPEFUL
from listenerlab.prediction.world import World
from listenerlab.trace import Outcome


def on_desktop(world: World) -> World | None:
    """The same World on Desktop, if that is possible and an answer so far would differ there."""
    deployment = world.deployment
    if deployment.inputs.docker or deployment.layout.kind != "docker":
        return None
    return (
        World(deployment.on("desktop"), world.host_address) if world.network.is_particular else None
    )


def is_undecided(engine: Outcome, desktop: Outcome) -> bool:
    """A failure on Engine is none until it is known that Engine is what the user has."""
    return engine not in HOPEFUL and desktop in HOPEFUL
