"""A Report as plain text: the verdict, each fault with its fix, the tables, and last the notes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from textwrap import wrap

from listenerlab.catalogue.rules import RULES
from listenerlab.catalogue.text import counted, label, printable
from listenerlab.check.report import Access, Finding, Report
from listenerlab.fixes.fix import Fix
from listenerlab.trace import Outcome, Place, Trace
from listenerlab.views import text

_STARTS = {True: "starts", False: "WILL NOT START", None: "cannot tell"}
_WIDTH = 84  # what a chapter on the site shows without wrapping again
_EXPLAIN = "`listenerlab check --explain CODE` explains a code in brackets, and how to silence it."


def render(report: Report, fixed: Sequence[Fix] = ()) -> str:
    """`fixed` are the fixes that were applied to the files before the report was made."""
    grave = [_finding(each) for each in report.findings if each.severity != "warning"]
    mild = _briefly([each for each in report.findings if each.severity == "warning"])
    if report.trace:
        sections = [_verdict(report.trace), *grave, _steps(report.trace)]
    else:
        sections = [[_tally(report.findings)], *_applied(fixed), *grave]
        sections += [*_tables(report.table), _nodes(report), _clients(report)]
    notes = [*report.assumptions, *([_EXPLAIN] if report.findings and not report.trace else [])]
    return _joined(
        [*sections, *mild, ["Notes", *(line for e in notes for line in _item("  -", e))]]
    )


def render_each(reports: Sequence[tuple[str, Report]], fixed: Sequence[Fix] = ()) -> str:
    """Many projects: the verdict on all, their findings, and a line for each."""
    everything = [finding for _, report in reports for finding in report.findings]
    # Projects that share a file share its findings.
    findings = list({(e.file, e.line, e.code, e.service): e for e in everything}.values())
    if not reports:
        return "No faults. No file defines a Kafka broker."
    verdict = f"{_tally(findings)[:-1]} in {counted(len(reports), 'project')}."
    grave = [
        _finding(e) for kind in ("fault", "cannot-tell") for e in findings if e.severity == kind
    ]
    mild = _briefly([each for each in findings if each.severity == "warning"])
    rows = [f"  {name}: {_tally(r.findings) if r.nodes else 'Not read.'}" for name, r in reports]
    notes = _item("  -", _EXPLAIN) if findings else []
    sections = [[verdict], *_applied(fixed), *grave, ["Checked", *rows], *mild]
    return _joined([*sections, ["Notes", *notes] if notes else []])


def explanation(code: str) -> str:
    rule = RULES[code]
    sections = [[code], _item(" ", rule.when), _item(" ", rule.remedy)]
    if rule.words:
        sections.append(["  In the log, look for:", *(f"    {each}" for each in rule.words)])
    silence = "To silence it, put this comment above its line, or above its service:"
    return _joined([*sections, [f"  {silence}", f"    # listenerlab: ignore {code}"]])


def _joined(sections: Iterable[list[str]]) -> str:
    return "\n\n".join("\n".join(map(_printable, lines)) for lines in sections if lines)


def _printable(line: str) -> str:
    # A diff has to match its file, so it keeps tabs, a byte order mark and the CR of a CRLF.
    pieces = re.split(r"(\t|(?<=^[-+])\ufeff|\r$)", line) if line[:1] in "-+" else [line]
    return "".join(each if number % 2 else printable(each) for number, each in enumerate(pieces))


def _verdict(trace: Trace) -> list[str]:
    return [f"{trace.outcome}: {trace.verdict}"]


def _steps(trace: Trace) -> list[str]:
    advice = [f"  - {item}" for item in trace.advice]
    return [text.heading(trace), "", *text.step_lines(trace), *([""] if advice else []), *advice]


def _applied(fixes: Sequence[Fix]) -> list[list[str]]:
    return [[*_item("Fixed:", each.summary), *each.diff.split("\n")[:-1]] for each in fixes]


def _briefly(warnings: Sequence[Finding]) -> list[list[str]]:
    """The first of each kind in a file, in full. The rest are only named."""
    kinds: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for each in warnings:
        kinds[each.file, each.code].append(each)
    sections: list[list[str]] = []
    for first, *others in kinds.values():
        shown = [first, *(each for each in others if each.fix or each.code == "unused-input")]
        sections += map(_finding, shown)
        if rest := [f"{e.service} (line {e.line})" for e in others if e not in shown]:
            sections[-1] += _item("  Likewise:", ", ".join(rest))
    return sections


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
    whose = f" in {finding.service}" if finding.service else ""
    code = finding.code or finding.rule
    lines = [f"{finding.file}:{finding.line}: {finding.severity}{whose} [{code}]"]
    lines += _item(" ", finding.message)
    if not finding.fix:
        return lines + _item(" ", finding.remedy)
    return [*lines, *_item("  Fix:", finding.fix.summary), *finding.fix.diff.split("\n")[:-1]]


def _tally(findings: Sequence[Finding]) -> str:
    nouns = {"fault": "fault", "cannot-tell": "open question", "warning": "warning"}
    counts = {noun: sum(each.severity == kind for each in findings) for kind, noun in nouns.items()}
    parts = [counted(count, noun) for noun, count in counts.items() if count]
    return f"{', '.join(parts if counts['fault'] else ['No faults', *parts])}."
