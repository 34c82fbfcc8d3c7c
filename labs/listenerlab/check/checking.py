"""Predicts for every place and listener, or for one client, and makes a Report of it."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from listenerlab.catalogue import assumptions, warnings
from listenerlab.catalogue.problem import SEVERITIES, Problem
from listenerlab.catalogue.text import counted
from listenerlab.check import either, tables
from listenerlab.check.findings import Gatherer
from listenerlab.check.report import Finding, Report
from listenerlab.check.silence import Silence, known_code
from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.prediction.dockers import on_desktop
from listenerlab.prediction.predict import on_either_docker
from listenerlab.prediction.question import known_place, known_protocol, machine_address
from listenerlab.prediction.survey import survey
from listenerlab.prediction.world import World
from listenerlab.trace import Address, Origin, Outcome, Place, Trace


def check(
    deployment: Deployment,
    place: str | None = None,
    bootstrap: str | None = None,
    *,
    host_address: str | None = None,
    security_protocol: str | None = None,
    ignore: Collection[str] = (),
) -> Report:
    """Who can connect, what is wrong, and the fixes that have been tried and work.

    With a `place` and a `bootstrap`, as for `predict`, the report is about that one client, which
    speaks PLAINTEXT unless `security_protocol` is given. Without them, its table is for a client
    that speaks `security_protocol`, or else whatever each listener does, and it leaves out the
    findings whose codes are in `ignore`.
    """
    if (place is None) != (bootstrap is None):
        raise BadInput(
            "A place and a bootstrap address go together.",
            "Give --from and --bootstrap, or neither.",
        )
    addresses = () if bootstrap is None else parse_bootstrap(bootstrap)
    protocol = None if security_protocol is None else known_protocol(security_protocol)
    machine, codes = machine_address(host_address, place, addresses), set(map(known_code, ignore))
    if place is not None:
        world = World(deployment.holding(place), machine)
        where = known_place(world.network, place)
        return Checker(world).client(where, addresses, protocol or "PLAINTEXT")
    jobs = (deployment, *deployment.apart)
    reports = [Checker(World(each, machine)).file(protocol, codes) for each in jobs]
    return _joined(jobs, reports) if deployment.apart else reports[0]


def _joined(jobs: tuple[Deployment, ...], reports: list[Report]) -> Report:
    """Jobs often share a definition, whose fault is then told once."""
    findings: dict[object, Finding] = {}
    for each in (finding for report in reports for finding in report.findings):
        findings.setdefault((each.file, each.line, each.code, each.message), each)
    return Report(
        nodes=tuple(dict.fromkeys(node for report in reports for node in report.nodes)),
        table=tuple(
            replace(access, cluster=f"{job.inputs.job}/{access.cluster}")
            for job, report in zip(jobs, reports, strict=True)
            for access in report.table
        ),
        clients=tuple(client for report in reports for client in report.clients),
        findings=_gravest_first(findings.values()),
        assumptions=tuple(dict.fromkeys(each for report in reports for each in report.assumptions)),
    )


def _gravest_first(findings: Collection[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)))


class Checker:
    """Makes any number of reports on one World, from one survey and one search for fixes."""

    def __init__(self, world: World) -> None:
        self._engine = Gatherer(survey(world))
        self._desktop: Gatherer | None = None
        self.found = self._engine.found
        self._look_at_desktop()

    def _look_at_desktop(self) -> None:
        if not self._desktop and (desktop := on_desktop(self.found.world)):
            self._desktop = Gatherer(survey(desktop))
            self._engine.other, self._desktop.other = self._desktop.found, self.found

    def file(self, protocol: str | None = None, ignore: Collection[str] = ()) -> Report:
        silence = Silence(self.found.world.deployment, ignore)
        ours, other = self._engine, self._desktop
        if other and self.found.world.network.wants_desktop:  # Whoever wrote such a name has it.
            ours, other = other, ours
        standing, spared, theirs = either.split(ours, other) if other else (ours.problems, [], [])

        def heard(problems: list[Problem], code: str = "") -> list[Problem]:
            return [
                p for p in problems if not silence.covers(code or p.rule.name, p.service, p.origin)
            ]

        findings = list(ours.about(heard(standing)))
        if other:
            code = warnings.DEPENDS_ON_DOCKER.name
            findings += (either.softened(e, ours, other) for e in ours.about(heard(spared, code)))
            findings += (either.softened(e, other, ours) for e in other.about(heard(theirs, code)))
        # A fix may have moved a finding to the line that it corrects.
        told = [
            e for e in findings if not silence.covers(e.code, e.service, Origin(e.file, e.line))
        ]
        silenced = len(standing) + len(spared) + len(theirs) - len(told)
        note = assumptions.SILENCED.format(findings=counted(silenced, "finding"))
        notes = [note] if silenced else []
        return self._report(_gravest_first([*told, *silence.mistakes()]), None, protocol, notes)

    def client(self, place: Place, bootstrap: tuple[Address, ...], protocol: str) -> Report:
        story = on_either_docker(self.found.world, place, bootstrap, protocol)
        self._look_at_desktop()
        undecided = story.outcome is Outcome.CANNOT_TELL
        findings = () if undecided else self._engine.about_client(place, bootstrap, protocol)
        return self._report(findings, story, None, [])

    def _report(
        self,
        findings: tuple[Finding, ...],
        story: Trace | None,
        protocol: str | None,
        notes: list[str],
    ) -> Report:
        both = tables.Both(self.found, self._desktop.found if self._desktop else None)
        table = tuple(both.table(protocol))
        return Report(
            nodes=tuple(both.nodes()),
            table=table,
            clients=tuple(both.clients()),
            findings=findings,
            assumptions=tuple(dict.fromkeys([*self._assumptions(protocol, both.differ), *notes])),
            trace=story,
        )

    def _assumptions(self, protocol: str | None, dockers_differ: bool) -> Iterator[str]:
        world, deployment = self.found.world, self.found.world.deployment
        if deployment.inputs.docker or deployment.layout.kind != "docker":
            yield world.network.assumption
        else:
            yield assumptions.DOCKERS_DIFFER if dockers_differ else assumptions.EITHER_DOCKER
        yield from deployment.notes
        if world.host_address:
            yield world.network.host_assumption.format(address=world.host_address)
        for node in world.nodes.values():
            if not (node.broker.version or node.broker.is_redpanda or node.broker.opaque):
                major, minor, _ = node.config.version
                yield assumptions.NO_VERSION.format(major=major, minor=minor)
        if world.partial:
            yield assumptions.OUTSIDE_THE_FILE
        if protocol:
            yield assumptions.PROTOCOL.format(protocol=protocol)
        if any(column.listener.protocol != "PLAINTEXT" for column in self.found.columns):
            yield assumptions.CREDENTIALS
        if any(each and each.stopped_early for each in (self._engine, self._desktop)):
            yield assumptions.SEARCH_STOPPED
