"""Finds fixes by trying them: edit a copy of the text, read it again, and predict again."""

from collections.abc import Callable, Iterable, Iterator

from listenerlab.catalogue import connections
from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.start_up import NO_QUORUM
from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput
from listenerlab.fixes.changes import Add, Append, Change, Plan, Replace
from listenerlab.fixes.diff import diff, hunks
from listenerlab.fixes.edits import NotEditable, edited
from listenerlab.fixes.fix import Fix
from listenerlab.fixes.plans import Planner
from listenerlab.fixes.repairs import repairs
from listenerlab.fixes.state import State
from listenerlab.prediction.attempt import attempt
from listenerlab.prediction.client_problems import client_problem
from listenerlab.prediction.survey import HOPEFUL, Survey, survey
from listenerlab.prediction.world import World
from listenerlab.readers.files import read
from listenerlab.trace import Address, Outcome, Place, Unknown

# A try reads every service again, and a broker counts as several. This holds a search to a second.
_EFFORT = 2_000
_MOST_TRIES = 80
_MOST_STEPS = 8


class Fixer:
    """`exhausted` turns true if a large file used up the tries.

    A fix is for the kind of Docker in `found`. If the user may have the `other`, it must do no harm
    there either.
    """

    def __init__(self, found: Survey, other: Survey | None = None) -> None:
        self.start, self._other = State(found), other and State(other)
        self.world = found.world
        self.planner = Planner(found)
        self._tried: dict[tuple[str, ...], State | None] = {}
        self.renew()

    def renew(self) -> None:
        """Give a new question the whole allowance of tries."""
        size = len(self.world.deployment.services) + 4 * len(self.world.nodes)
        self.tries = max(1, min(_MOST_TRIES, _EFFORT // size))
        self.exhausted = False

    def for_problem(self, problem: Problem) -> Fix | None:
        found = self.start.found
        if self.exhausted:
            return None
        trials = found.by_service.get(problem.service, ())
        trial = next((each for each in trials if client_problem(found, each) == problem), None)

        def mended(after: State) -> bool:
            if trial:
                return after.outcome_of(self.start, trial) is Outcome.OK
            if problem.rule is connections.LISTENER_UNUSABLE:  # It must work, not just go unused.
                works = any(name == problem.subject for *_, name in after.cells(Outcome.OK))
                return works and problem.key not in after.troubles
            return all(each.key != problem.key for each in after.problems)

        plans = self.planner.for_trial(trial) if trial else self.planner.for_problem(problem)
        return self._first(plans, mended)

    def for_client(self, place: Place, bootstrap: tuple[Address, ...], protocol: str) -> Fix | None:
        """Makes the same bootstrap work if it can, or else gives the place an address that does."""
        tried = attempt(self.world, place, bootstrap, protocol)

        def works(after: State) -> bool:
            return attempt(after.world, place, bootstrap, protocol).outcome is Outcome.OK

        def gains(after: State) -> bool:
            return any(where == place for where, *_ in after.cells(Outcome.OK))

        fix = self._first(self.planner.mending(place, tried), works)
        return fix or (
            None if gains(self.start) else self._first(self.planner.opening(place, tried), gains)
        )

    def for_start_up(self) -> Fix | None:
        """One fix for all brokers, as one refusal often hides or causes the next."""
        best: tuple[int, list[str], State] | None = None
        for summaries, state in self._started(self.start, []):
            faults = sum(each.severity == "fault" for each in state.problems)
            if (
                state.cells(*HOPEFUL)
                and self._is_harmless(state)
                and (not best or faults < best[0])
            ):
                best = faults, summaries, state
                if not faults:
                    break
        return self._fix(". ".join(dict.fromkeys(best[1])), best[2]) if best else None

    def _started(self, state: State, summaries: list[str]) -> Iterator[tuple[list[str], State]]:
        world = state.world
        down = [node for node in world.nodes.values() if node.refusal]
        if not down:
            yield summaries, state
        elif len(summaries) < _MOST_STEPS:
            # A lost quorum is most often the result of another refusal.
            node = min(down, key=lambda n: bool(n.refusal and n.refusal.rule is NO_QUORUM))
            for plan in repairs(world, node):
                after = self._try(world.deployment, plan)
                if after and any(each[0] == node.name for each in state.refusals - after.refusals):
                    yield from self._started(after, [*summaries, plan.summary])

    def _first(self, plans: Iterable[Plan], goal: Callable[[State], bool]) -> Fix | None:
        seen = []
        for plan in plans:
            if self.exhausted:
                break
            if plan.changes in seen:
                continue
            seen.append(plan.changes)
            after = self._try(self.world.deployment, plan)
            if after and goal(after) and self._is_harmless(after) and self._adds_nothing(after):
                return self._fix(plan.summary, after, plan.bootstrap)
        return None

    def _adds_nothing(self, after: State) -> bool:
        """A listener that worked nowhere before is no new trouble, though it went unreported."""
        new = after.troubles - self.start.troubles
        worked = {name for *_, name in self.start.cells(*HOPEFUL)}
        known = {column.listener.name for column in self.start.found.columns} - worked
        return all(
            rule == connections.LISTENER_UNUSABLE.name and name in known for rule, _, name in new
        )

    def _is_harmless(self, after: State) -> bool:
        if not after.keeps(self.start):
            return False
        if not self._other:
            return True
        docker = self._other.world.deployment.inputs.docker or "engine"
        return self._state(after.world.deployment.on(docker)).keeps(self._other)

    def _try(self, deployment: Deployment, plan: Plan) -> State | None:
        if not plan.changes:
            return None
        if not self.tries:
            self.exhausted = True
            return None
        try:
            texts = edited(deployment, plan.changes)
            if texts == deployment.inputs.texts or any(map(_adds_an_unknown, plan.changes)):
                return None
        except NotEditable:
            return None
        self.tries -= 1
        # A client's failure and the file's fault often have the same cure.
        if (key := tuple(texts.values())) not in self._tried:
            try:
                self._tried[key] = self._state(read(deployment.inputs._replace(texts=texts)))
            except BadInput:
                self._tried[key] = None
        return self._tried[key]

    def _state(self, deployment: Deployment) -> State:
        return State(survey(World(deployment, self.world.host_address), from_brokers=False))

    def _fix(self, summary: str, after: State, bootstrap: str | None = None) -> Fix:
        inputs = self.world.deployment.inputs
        changes = tuple(hunks(inputs.texts, after.world.deployment.inputs.texts))
        return Fix(f"{summary}.", diff(changes, inputs.saved), bootstrap, changes)


def _adds_an_unknown(change: Change) -> bool:
    """Its mark would be written into the file in place of the variable that it stands for."""
    if isinstance(change, Add):
        return bool(Unknown.as_host(change.value))
    if isinstance(change, Append):
        return bool(Unknown.as_host(change.item))
    # The known part of a value may be replaced, as long as the unknown part stays where it was.
    if isinstance(change, Replace) and (unknown := Unknown.as_host(change.new)):
        return str(unknown) not in change.old
    return False
