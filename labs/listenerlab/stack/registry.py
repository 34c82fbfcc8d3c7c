"""Images that are not ours, pulled through the reader's engine with the reader's credentials."""

import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from docker.credentials.errors import StoreError
from docker.errors import APIError, DockerException, ImageNotFound
from docker.models.images import Image

from listenerlab.errors import LabError, full_disk
from listenerlab.stack import progress
from listenerlab.stack.engine import Engine


class NotPulled(LabError):
    """The engine could not get an image. `cause` is its own reason, which the caller words."""


def existing(engine: Engine, name: str) -> Image | None:
    with suppress(ImageNotFound):
        return engine.client.images.get(name)
    return None


def pull(engine: Engine, name: str, platform: str | None = None) -> Image:
    if engine.is_private:
        raise NotPulled("the private engine has no route to any registry")
    with progress.step(f"Pulling {name}") as advance:
        try:
            _follow(_events(engine, name, platform), advance)
        except (APIError, OSError) as error:
            said = getattr(error, "explanation", None) or error
            raise full_disk(said) or NotPulled(str(said)) from error
    return engine.client.images.get(name)


def _events(engine: Engine, name: str, platform: str | None) -> Any:
    warnings.filterwarnings("ignore", "docker-credential-.* not installed")  # We go on without it.
    ask = partial(engine.client.api.pull, name, platform=platform, stream=True, decode=True)
    try:
        return ask()
    except APIError:
        raise
    except (StoreError, DockerException):
        # config.json names a credential helper that is gone. A public image needs none.
        return ask(auth_config={})


def _follow(events: Iterable[dict[str, Any]], advance: progress.Advance) -> None:
    """The engine answers "200 OK" before it starts, so a failure comes as one of the events."""
    layers = {}
    for event in events:
        if said := event.get("error") or event.get("errorDetail", {}).get("message"):
            raise full_disk(said) or NotPulled(said)
        detail = event.get("progressDetail") or {}
        if event.get("status") == "Downloading" and detail.get("total"):
            layers[event["id"]] = detail.get("current", 0), detail["total"]
            done, total = map(sum, zip(*layers.values(), strict=True))
            advance(done / total)
