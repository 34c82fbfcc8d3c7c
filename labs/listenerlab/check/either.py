"""Joins the results for Docker Engine and Docker Desktop, when the user has not said which."""

from dataclasses import replace

from listenerlab.catalogue import predicted as words
from listenerlab.catalogue import warnings
from listenerlab.catalogue.problem import Problem
from listenerlab.check.findings import Gatherer
from listenerlab.check.report import Finding


def split(ours: Gatherer, other: Gatherer) -> tuple[list[Problem], list[Problem], list[Problem]]:
    """Our problems that stand, our faults that the other is spared, and the other's own faults."""
    faults = [each for each in other.problems if each.severity == "fault"]
    keys = {each.key[1:] for each in faults}
    nothing_runs = any(node.refusal for node in other.found.world.nodes.values())
    spared = [
        each
        for each in ours.problems
        if each.severity == "fault" and each.key[1:] not in keys and not nothing_runs
    ]
    standing = [each for each in ours.problems if each not in spared]
    # Beside a fault that both have, the other's own would only be noise.
    return standing, spared, [] if any(e.severity == "fault" for e in standing) else faults


def softened(finding: Finding, fails: Gatherer, works: Gatherer) -> Finding:
    """A fault on only one of the two, as a warning that says so."""
    ours, theirs = (words.DOCKERS[e.found.world.deployment.layout.kind] for e in (fails, works))
    problem = warnings.FAILS_ON_ONE.format(fails=ours, works=theirs, message=finding.message)
    code, remedy = problem.rule.name, f"{problem.rule.remedy} {finding.remedy}"
    return replace(
        finding, severity="warning", rule=code, code=code, message=problem.message, remedy=remedy
    )
