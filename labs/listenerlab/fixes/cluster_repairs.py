"""Guesses at how to get a broker started that Kubernetes itself holds back."""

from collections.abc import Iterator

from listenerlab.catalogue import fixes as words
from listenerlab.catalogue.problem import Problem
from listenerlab.fixes.changes import Change, Expose, MoveDown, Plan, Put, Replace
from listenerlab.networks.cluster import Pod
from listenerlab.prediction.node import Node
from listenerlab.prediction.world import World


def unlink(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    at = world.network.programs[world.network.owner(node.place)].origin
    for spec in (("spec", "template", "spec"), ("spec",)):  # A Pod has no template.
        yield Plan(words.UNLINK, [Put(at, (*spec, "enableServiceLinks"), "false")])


def expand(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    at, written = problem.origin, problem.subject
    assert at
    name = written.strip("$(){}")
    if written.startswith("$(") and name in node.service.environment:
        yield Plan(words.MOVE_DOWN.format(setting=at.name, name=name), [MoveDown(node.name, at)])
    elif name in node.service.environment:
        yield Plan(words.WRITE.format(entry=f"$({name})"), [Replace(at, written, f"$({name})")])
    elif name in ("HOSTNAME", "POD_NAME"):
        changes: list[Change] = [Replace(at, written, "$(POD_NAME)")]
        if "POD_NAME" not in node.service.environment:
            changes.append(Expose(node.name, "POD_NAME", "metadata.name"))
        yield Plan(words.POD_NAME, changes)


def let_in_early(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    cluster, owner = world.deployment.layout.cluster, world.network.owner(node.place)
    assert cluster
    if problem.subject == "order":
        at = world.network.programs[owner].origin
        yield Plan(words.PARALLEL, [Put(at, ("spec", "podManagementPolicy"), "Parallel")])
        return
    pod: Pod = next(each for each in cluster.pods if each.name == owner.name)
    labels = {label for each in node.config.voters.values() for label in each.host.split(".")}
    for service in (each for each in cluster.services if each.selects(pod) and each.name in labels):
        change = Put(service.origin, ("spec", "publishNotReadyAddresses"), "true")
        yield Plan(words.PUBLISH_EARLY.format(service=service.name), [change])
