"""Comments that silence a finding: `# listenerlab: ignore CODE`, or `ignore-file CODE`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from listenerlab.catalogue import warnings
from listenerlab.catalogue.rules import RULES
from listenerlab.catalogue.text import shown
from listenerlab.check.report import Finding
from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput
from listenerlab.trace import Origin

_COMMENT = re.compile(r"#\s*listenerlab: *ignore(-file)?[ =]+([\w-]+(?: *, *[\w-]+)*)")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'|(#.*)""")
_WHOLE_FILE = 0


class Silence:
    """A comment covers its own line, or else the next one that is no comment.

    On the line where a service starts, it covers all of that service.
    """

    def __init__(self, deployment: Deployment, everywhere: Collection[str] = ()) -> None:
        self._services, self._everywhere = deployment.services, everywhere
        self._codes: dict[tuple[str, int], set[str]] = defaultdict(set)
        self._unknown: list[tuple[Origin, str]] = []
        for file, text in deployment.inputs.texts.items():
            if "listenerlab:" in text:
                self._read(file, text)

    def _read(self, file: str, text: str) -> None:
        above: set[str] = set()
        for number, line in enumerate(text.split("\n"), 1):
            if match := "listenerlab:" in line and _COMMENT.search(_QUOTED.sub(r"\1", line)):
                codes = set(map(str.strip, match[2].split(",")))
                self._unknown += ((Origin(file, number), e) for e in sorted(codes - RULES.keys()))
                (self._codes[file, _WHOLE_FILE] if match[1] else above).update(codes)
            if above and not line.lstrip().startswith("#"):
                self._codes[file, number], above = above, set()

    def covers(self, code: str, service: str, at: Origin | None) -> bool:
        if code in self._everywhere:
            return True
        start = self._services[service].origin
        lines = [start[:2], (start.file, _WHOLE_FILE)]
        if at and self._codes:
            lines += [
                (at.file, n) for n in (_WHOLE_FILE, *range(at.line, max(at.line, at.last_line) + 1))
            ]
        return any(code in self._codes.get(each, ()) for each in lines)

    def mistakes(self) -> Iterator[Finding]:
        rule = warnings.UNUSED_INPUT.name
        for at, code in self._unknown:
            problem = warnings.NO_SUCH_CODE.format(code=shown(code))
            yield Finding("warning", rule, "", *at[:2], problem.message, problem.remedy, code=rule)


def known_code(code: str) -> str:
    if code not in RULES:
        raise BadInput(
            f"No finding has the code {code!r}.", "A code stands in square brackets in the report."
        )
    return code
