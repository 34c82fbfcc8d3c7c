"""Chooses the problems to report, and makes each a Finding, with a fix if one can be found."""

from typing import TYPE_CHECKING

from listenerlab.catalogue.connections import BOOTSTRAP_FAILS
from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.unknowns import UNKNOWN
from listenerlab.check.report import Finding
from listenerlab.fixes.fix import Fix
from listenerlab.prediction.attempt import attempt
from listenerlab.prediction.problems import client_problem, problems, start_up_problem
from listenerlab.prediction.survey import Survey
from listenerlab.trace import Address, Outcome, Place

if TYPE_CHECKING:
    from listenerlab.fixes.search import Fixer


class Gatherer:
    def __init__(self, found: Survey) -> None:
        self._found, self._world, self._problems = found, found.world, problems(found)
        stopped = (node for node in self._world.nodes.values() if node.refusal)
        self._refusals = list(filter(None, map(start_up_problem, stopped)))
        self._search: Fixer | None = None

    @property
    def stopped_early(self) -> bool:
        """Whether a large file used up the search for fixes."""
        return bool(self._search and self._search.exhausted)

    def about_file(self) -> tuple[Finding, ...]:
        return self._with_fixes(self._problems)

    def about_client(
        self, place: Place, bootstrap: tuple[Address, ...], protocol: str
    ) -> tuple[Finding, ...]:
        result = attempt(self._world, place, bootstrap, protocol)
        if result.outcome in (Outcome.OK, Outcome.CANNOT_TELL):
            return ()
        if result.outcome is Outcome.BROKER_WONT_START:
            return self._with_fixes(self._refusals)
        for trial in self._found.trials:
            same = trial.service.place == place and trial.attempt == result
            if same and (problem := client_problem(trial)):
                return self._with_fixes([problem])
        node = result.culprit or next(iter(self._world.nodes.values()))
        ports = () if result.entry else node.service.ports
        origin = ports[0].origin if ports else node.advertised_at
        problem = BOOTSTRAP_FAILS.format(why=result.why).at(origin).of(node.name, "fault")
        return (self._finding(problem, self._fixer().for_client(place, bootstrap, protocol)),)

    def _fixer(self) -> "Fixer":
        from listenerlab.fixes.search import Fixer  # A sound file is spared loading it.

        self._search = self._search or Fixer(self._found, self._problems)
        return self._search

    def _with_fixes(self, chosen: list[Problem]) -> tuple[Finding, ...]:
        findings: list[Finding] = []
        offered = set()
        for problem in chosen:
            fix = None
            if problem in self._refusals:  # One fix starts all brokers, and comes with the first.
                fix = None if findings else self._fixer().for_start_up()
            elif problem.severity != "cannot-tell":
                fix = self._fixer().for_problem(problem)
            findings.append(self._finding(problem, None if fix and fix.diff in offered else fix))
            offered.add(fix.diff if fix else "")
        return tuple(findings)

    def _finding(self, problem: Problem, fix: Fix | None) -> Finding:
        at = problem.origin or self._world.deployment.services[problem.service].origin
        return Finding(
            severity=problem.severity,
            rule=(UNKNOWN if problem.severity == "cannot-tell" else problem.rule).name,
            service=problem.service,
            file=at.file,
            line=at.line,
            message=problem.message,
            remedy=problem.remedy or problem.rule.remedy,
            fix=fix,
        )
