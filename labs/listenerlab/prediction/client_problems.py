"""What is wrong for the clients in the input."""

import re
from collections.abc import Iterator

from listenerlab.catalogue import connections, unknowns, warnings
from listenerlab.catalogue.problem import Problem, Severity
from listenerlab.catalogue.text import listed, shown
from listenerlab.deployment import Evidence
from listenerlab.prediction.survey import HOPEFUL, Survey
from listenerlab.prediction.trials import Trial
from listenerlab.trace import Outcome

_FOR_ELSEWHERE = re.compile("(?i)extern|outside|public|local|_host_")


def client_problem(found: Survey, trial: Trial) -> Problem | None:
    service, client, result = trial
    facts = {"setting": client.origin.name, "value": shown(client.bootstrap)}
    if trial.is_refused:
        problem = connections.REQUIRED.format(**facts)
        if client.bootstrap:
            problem = connections.NO_ENDPOINT_LEFT.format(**facts, protocol=client.schemes[0])
        return problem.at(client.origin, client.origin.name).of(service.name, "fault")
    # A broker that does not start, or may not, is reported once, by itself.
    culprit = result.culprit
    reported = culprit and (culprit.refusal or culprit.doubt) and not result.failed
    if result.outcome is Outcome.OK or reported:
        return None
    unsure, spare = result.outcome is Outcome.CANNOT_TELL, _may_be_spare(found, trial)
    if unsure and (spare or client.is_health_check):
        return None
    severity: Severity
    if unsure:
        message, severity = unknowns.CLIENT_OPEN, "cannot-tell"
    elif client.evidence is Evidence.DEFAULT:
        message, severity = connections.DEFAULT_FAILS, "warning" if spare else "fault"
    elif spare:
        message, severity = warnings.MAY_BE_SPARE, "warning"
    elif client.is_health_check:
        message, severity = connections.NEVER_HEALTHY, "fault"
    else:
        message, severity = connections.SETTING_FAILS, "fault"
    problem = message.format(**facts, why=result.why).at(client.origin, client.origin.name)
    return problem._replace(remedy=result.remedy or problem.remedy).of(service.name, severity)


def _may_be_spare(found: Survey, trial: Trial) -> bool:
    """Settings often come in pairs, one for containers and one for the host."""
    client = trial.client
    if client.optional or (client.inherited and client.evidence is not Evidence.NAME):
        return True
    others = (e for e in found.by_service[trial.service.name] if not e.client.is_health_check)
    working = [each.client for each in others if each.outcome is Outcome.OK]
    if client.inherited or _FOR_ELSEWHERE.search(client.origin.name):
        return bool(working)
    # A port on its own loopback, under a name that says nothing of Kafka, may be its own.
    if client.evidence is Evidence.FORM and re.match(r"localhost:|127\.", client.bootstrap):
        return any(each.evidence is Evidence.NAME for each in working)
    # A flag, a step or an `export` may override a variable.
    variable = trial.service.environment.get(client.origin.name)
    is_variable = variable is not None and variable.origin == client.origin
    return is_variable and any(
        re.sub("^_D|^_+", "", each.variable) == client.variable and each.origin != client.origin
        for each in working
    )


def way_out(found: Survey, problem: Problem) -> str:
    """For a client's fault that no diff mends: the addresses that do work from where it is."""
    place = found.world.deployment.services[problem.service].place
    working = [
        connections.WAY_OUT.format(
            address=cell.address,
            name=column.listener.name,
            broker=column.node.name,
            protocol=column.listener.protocol,
        )
        for column in found.columns
        if (cell := column.cells.get(place)) and cell.outcome is Outcome.OK
    ]
    return connections.WORKS_FROM_THERE.format(ways=listed(working, 4)) if working else ""


def stranded(found: Survey) -> Iterator[Problem]:
    """Services that wait for a broker, whose own address for it is somewhere that we cannot see."""
    world = found.world
    for service in world.deployment.services.values():
        if not (service.active and service.may_be_client) or service.name in found.by_service:
            continue
        if node := next((world.nodes[n] for n in service.depends_on if n in world.nodes), None):
            cluster = world.cluster_of[node.name]
            cells = [e.cells[service.place] for e in found.columns if e.cluster is cluster]
            if cells and not any(cell.outcome in HOPEFUL for cell in cells):
                why = next((cell for cell in cells if cell.address), cells[0]).why
                problem = warnings.DEPENDS_IN_VAIN.format(broker=node.name, why=why)
                yield problem.at(None, node.name).of(service.name, "warning")
