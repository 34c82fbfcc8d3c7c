"""`--each`: every project under some paths, judged by itself."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from listenerlab.catalogue.warnings import NOT_CHECKED, UNREADABLE
from listenerlab.check.report import Finding, Report
from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput
from listenerlab.readers.repository import projects


class Checked(NamedTuple):
    """A project, by the file that it starts from."""

    name: str
    report: Report


def check_each(
    paths: Iterable[str],
    check: Callable[[Deployment], Report],
    ignore: Collection[str] = (),
    **reading: Any,
) -> Iterator[Checked]:
    """A file that cannot be read gets a warning, and does not stop the others."""
    for name, deployment, error in projects(paths, **reading):
        if deployment:
            yield Checked(name, check(deployment))
        elif error and UNREADABLE.name not in ignore:
            yield Checked(name, Report((), (), (), (_unreadable(name, error),), ()))


def as_json(results: Iterable[Checked]) -> str:
    checked = [{"file": name, "exit_status": r.exit_status, **r.to_data()} for name, r in results]
    findings = [finding for each in checked for finding in each["findings"]]
    return json.dumps({"findings": findings, "projects": checked}, indent=2)


def _unreadable(name: str, error: BadInput) -> Finding:
    line, message, code = 1, error.cause, UNREADABLE.name
    if at := re.match(rf"{re.escape(name)}:([0-9]+): (.*)", error.cause):
        line, message = int(at[1]), NOT_CHECKED.format(cause=at[2])
    return Finding("warning", code, "", name, line, message, error.remedy, code=code)
