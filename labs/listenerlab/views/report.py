"""A Report as plain text: the brokers, the table of places, and the findings with their diffs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from textwrap import wrap

from listenerlab.catalogue.text import counted, label, printable
from listenerlab.check.report import Access, Finding, Report
from listenerlab.trace import Outcome, Place
from listenerlab.views import text

_STARTS = {True: "starts", False: "WILL NOT START", None: "cannot tell"}
_WIDTH = 84  # what a chapter on the site shows without wrapping again


def render(report: Report) -> str:
    if report.trace:
        sections = [text.render(report.trace).split("\n")]
    else:
        sections = [_nodes(report), *_tables(report.table), _clients(report)]
    sections += [_finding(finding) for finding in report.findings]
    sections.append(
        ["Assuming", *(line for note in report.assumptions for line in _item("  -", note))]
    )
    if not report.trace:
        sections.append([_tally(report.findings)])
    return "\n\n".join("\n".join(map(_printable, lines)) for lines in sections if lines)


def _printable(line: str) -> str:
    # Tabs are kept, because a diff has to match its file.
    return "\t".join(map(printable, line.split("\t")))


def _item(mark: str, words: str) -> list[str]:
    indents = {"initial_indent": f"{mark} ", "subsequent_indent": " " * (len(mark) + 1)}
    return wrap(words, _WIDTH, break_long_words=False, break_on_hyphens=False, **indents)  # type: ignore[arg-type]


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _nodes(report: Report) -> list[str]:
    rows = [
        (
            node.service,
            _STARTS[node.starts],
            node.role,
            node.dialect,
            f"Kafka {node.version}" if node.version else "",
        )
        for node in report.nodes
    ]
    return ["Predicted start-up", *_aligned(rows)]


def _clients(report: Report) -> list[str]:
    rows = [
        (each.service, each.outcome, f"{each.setting}={each.bootstrap}") for each in report.clients
    ]
    return ["Bootstrap settings in the file", *_aligned(rows)] if rows else []


def _tables(table: Sequence[Access]) -> Iterable[list[str]]:
    clusters: dict[str, list[Access]] = defaultdict(list)
    for access in table:
        clusters[access.cluster].append(access)
    for name, accesses in clusters.items():
        which = f" for the cluster of {name}" if len(clusters) > 1 else ""
        yield [f"Where to bootstrap{which}", *_table(accesses)]


def _table(accesses: Sequence[Access]) -> list[str]:
    notes: dict[str, int] = {}
    cells: dict[Place, list[str]] = defaultdict(list)
    for access in accesses:
        if access.outcome is Outcome.OK:
            cells[access.where].append(access.bootstrap or "")
        else:
            why = f"{access.outcome}: {access.why}" if access.bootstrap else access.why
            word = "?" if access.outcome is Outcome.CANNOT_TELL else "no"
            cells[access.where].append(f"{word} [{notes.setdefault(why, len(notes) + 1)}]")
    # Services that fare alike share a row.
    rows: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for place, row in cells.items():
        rows[place.kind, *row].append(label(place) if place.is_network else place.short)
    heads = {
        a.listener: a.listener if a.protocol == "PLAINTEXT" else f"{a.listener} ({a.protocol})"
        for a in accesses
    }
    body = [(_names(names), *row) for (_, *row), names in rows.items()]
    reasons = [line for why, number in notes.items() for line in _item(f"  [{number}]", why)]
    return [*_aligned([("from", *heads.values()), *body]), *([""] if reasons else []), *reasons]


def _names(names: list[str]) -> str:
    joined = ", ".join(names)
    return (
        joined if len(joined) <= 36 or len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
    )


def _finding(finding: Finding) -> list[str]:
    rule = "" if finding.rule == "unknown" else f" [{finding.rule}]"
    lines = [f"{finding.file}:{finding.line}: {finding.severity} in {finding.service}{rule}"]
    lines += _item(" ", finding.message)
    if not finding.fix:
        return lines + _item(" ", finding.remedy)
    return [*lines, *_item("  Fix:", finding.fix.summary), *finding.fix.diff.split("\n")[:-1]]


def _tally(findings: Sequence[Finding]) -> str:
    nouns = {"fault": "fault", "cannot-tell": "open question", "warning": "warning"}
    counts = {noun: sum(each.severity == kind for each in findings) for kind, noun in nouns.items()}
    parts = [counted(count, noun) for noun, count in counts.items() if count]
    return f"{', '.join(parts) or 'No faults'}."
