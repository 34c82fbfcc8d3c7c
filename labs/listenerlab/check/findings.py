"""Chooses the problems to report, and makes each a Finding, with a fix if one can be found."""

from dataclasses import replace
from typing import TYPE_CHECKING

from listenerlab.catalogue import connections, warnings
from listenerlab.catalogue import fixes as words
from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.unknowns import UNKNOWN
from listenerlab.check import blame
from listenerlab.check.report import Finding
from listenerlab.fixes.fix import Fix
from listenerlab.prediction.attempt import attempt
from listenerlab.prediction.client_problems import client_problem, way_out
from listenerlab.prediction.problems import problems, start_up_problem
from listenerlab.prediction.survey import Survey
from listenerlab.trace import Address, Outcome, Place

if TYPE_CHECKING:
    from listenerlab.fixes.search import Fixer

# These are about a whole route, so a fix that has been tried knows best where it is broken.
_OF_A_ROUTE = (
    connections.CLIENT_FAILS,
    connections.LISTENER_UNUSABLE,
    connections.INTER_BROKER_FAILS,
)
# Nothing in the input is the worse for these, so nothing would show that a change had mended them.
_WITHOUT_A_FIX = (
    *(warnings.SPARE_LISTENER, warnings.SPARE_SETTING, warnings.NO_WAY_IN, warnings.UNUSED_INPUT),
    *(warnings.USELESS_PORT, warnings.PUBLIC_PLAINTEXT),
)


class Gatherer:
    """For one kind of Docker. If the user may have the `other`, no fix may do harm there."""

    def __init__(self, found: Survey) -> None:
        self.found, self._world, self.problems = found, found.world, problems(found)
        self.other: Survey | None = None
        stopped = (node for node in self._world.nodes.values() if node.refusal)
        self._refusals = list(filter(None, map(start_up_problem, stopped)))
        self._search: Fixer | None = None

    @property
    def stopped_early(self) -> bool:
        """Whether a large file used up the search for fixes."""
        return bool(self._search and self._search.exhausted)

    def about(self, chosen: list[Problem]) -> tuple[Finding, ...]:
        """A Finding for each of these problems, in their order."""
        self._renew()
        return self._with_fixes(chosen)

    def about_client(
        self, place: Place, bootstrap: tuple[Address, ...], protocol: str
    ) -> tuple[Finding, ...]:
        self._renew()
        result = attempt(self._world, place, bootstrap, protocol)
        if result.outcome in (Outcome.OK, Outcome.CANNOT_TELL):
            return ()
        if result.outcome is Outcome.BROKER_WONT_START:
            return self._with_fixes(self._refusals)
        for trial in self.found.by_service.get(place.name, ()):
            same = not trial.is_refused and trial.attempt.ruling == result.ruling
            same &= trial.attempt.legs[:1] == result.legs[:1]
            if same and (problem := client_problem(self.found, trial)):
                return self._with_fixes([problem])
        node, origin, listener = blame.for_attempt(self._world, result)
        problem = connections.BOOTSTRAP_FAILS.format(why=result.why).at(origin, listener)
        if self._world.deployment.layout.cluster and result.remedy:
            problem = problem._replace(remedy=result.remedy)
        fix = self._fixer().for_client(place, bootstrap, protocol)
        return (self._finding(problem.of(node.name, "fault"), fix),)

    def _fixer(self) -> "Fixer":
        from listenerlab.fixes.search import Fixer  # A sound file is spared loading it.

        self._search = self._search or Fixer(self.found, self.other)
        return self._search

    def _renew(self) -> None:
        if self._search:
            self._search.renew()

    def _with_fixes(self, chosen: list[Problem]) -> tuple[Finding, ...]:
        findings: list[Finding] = []
        offered, refusals = set(), set(self._refusals)
        for problem in self._once_for_a_template(chosen):
            fix = None
            if problem in refusals:  # One fix starts all brokers, and comes with the first.
                fix = None if findings else self._fixer().for_start_up()
            elif problem.severity != "cannot-tell" and problem.rule not in _WITHOUT_A_FIX:
                fix = self._fixer().for_problem(problem)
            finding = self._finding(problem, fix)
            findings.append(replace(finding, fix=None) if fix and fix.hunks in offered else finding)
            offered.add(fix.hunks if fix else ())
        return tuple(findings)

    def _once_for_a_template(self, chosen: list[Problem]) -> list[Problem]:
        """Replicas share their lines, so what is wrong with one of them is wrong with all."""
        deployment = self._world.deployment
        if not deployment.layout.cluster:
            return chosen
        firsts: dict[object, Problem] = {}
        for each in chosen:
            start = deployment.services[each.service].origin
            firsts.setdefault((each.rule, each.severity, start, each.origin), each)
        return list(firsts.values())

    def _finding(self, problem: Problem, fix: Fix | None) -> Finding:
        deployment, origin = self._world.deployment, problem.origin
        if fix and problem.rule in _OF_A_ROUTE:
            origin = blame.mended_by(fix, origin) or origin
        start = deployment.services[problem.service].origin
        at, subject = origin or start, problem.subject
        if problem.rule is connections.INTER_BROKER_FAILS:
            subject = self._world.nodes[subject].config.inter_broker[0]
        remedy = problem.remedy or problem.rule.remedy
        if not fix and problem.rule is connections.CLIENT_FAILS and not problem.remedy:
            remedy = way_out(self.found, problem) or remedy
        if problem.severity == "cannot-tell" and "kubectl" not in remedy:
            asked = self._world.network.would_tell(deployment.services[problem.service])
            remedy = f"{remedy} {asked}".strip()
        if fix and any(deployment.inputs.formats.get(e.file) == "inspect" for e in fix.hunks):
            remedy, fix = _without_a_file(fix), None
        return Finding(
            severity=problem.severity,
            code=problem.rule.name,
            rule=UNKNOWN if problem.severity == "cannot-tell" else problem.rule.name,
            service=problem.service,
            file=at.file,
            line=at.line if at == start else blame.narrowed(at, subject, deployment.inputs.texts),
            message=problem.message,
            remedy=remedy,
            fix=fix,
            line_at_fault=at != start,
        )


def _without_a_file(fix: Fix) -> str:
    """Editing what `docker inspect` printed would mend nothing."""
    added = (line for line in fix.diff.splitlines() if line[:1] == "+" and line[:4] != "+++ ")
    lines = " ".join(line[1:].strip(' ",') for line in added)
    return words.RECREATE.format(summary=fix.summary, lines=lines) if lines else fix.summary
