"""A Report as HTML: each finding with its line and its fix, and who can bootstrap where."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape

from listenerlab.catalogue.text import label, printable
from listenerlab.check.report import Access, Finding, Report
from listenerlab.trace import Outcome, Place
from listenerlab.views import diagram, notebook

_HEADS = {
    "fault": ("✗ Fault", diagram.BAD),
    "warning": ("! Warning", "#e08c00"),
    "cannot-tell": ("? Cannot tell", "gray"),
}
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))?")
_LONGEST_LINE = 300


def finding_html(finding: Finding, files: Mapping[str, str], pasted: str) -> str:
    """`files` holds the text of each file by name, and `pasted` names the one in the editor."""
    head, colour = _HEADS[finding.severity]
    where = f"line {finding.line}"
    if finding.file == pasted:
        where = f'<button type="button" data-line="{finding.line}">{where}</button>'
    else:
        where += f" of {_text(finding.file)}"
    body = notebook.paragraph(finding.message)
    for line in files.get(finding.file, "").split("\n")[finding.line - 1 : finding.line]:
        body += f'<pre class="lab-line">{_text(line.strip()[:_LONGEST_LINE])}</pre>'
    if finding.fix:
        body += f"<b>{notebook.paragraph(f'Fix: {finding.fix.summary}')}</b>"
        body += _diff(finding.fix.diff)
        body += notebook.paragraph("Settings are read at start-up, so restart what you change.")
    elif finding.remedy:
        body += notebook.paragraph(finding.remedy)
    return notebook.card(f"<b>{head} in {_text(finding.service)}</b>, {where}", body, colour)


def _diff(diff: str) -> str:
    """A unified diff, with words in place of the heads that are meant for `patch`."""
    html = file = ""
    for line in diff.split("\n"):
        if line.startswith(("--- ", "+++ ")):
            file = line[4:]
        elif hunk := _HUNK.match(line):
            where = "After line" if hunk[2] == "0" else "At line"
            html += f"<i>{where} {hunk[1]} of {_text(file)}</i>"
        elif tag := {"-": "del", "+": "ins"}.get(line[:1]):
            html += f"<{tag}><span>{line[0]} </span>{_text(line[1:].strip())}</{tag}>"
    return f'<pre class="lab-diff">{html}</pre>'


def access_html(report: Report) -> str:
    """For each place, the bootstrap addresses that work, or else why none does."""
    places: dict[Place, list[Access]] = defaultdict(list)
    for access in report.table:
        places[access.where].append(access)
    # Places that fare alike share a row.
    rows: dict[str, list[str]] = defaultdict(list)
    for place, accesses in places.items():
        rows[_ways_in(accesses)].append(label(place))
    if not rows:
        return ""
    body = "".join(
        f'<tr><th scope="row">{_text(", ".join(names))}</th><td>{ways}</td></tr>'
        for ways, names in rows.items()
    )
    return notebook.card(
        "<b>Where to bootstrap</b>, from each place", f'<table class="lab-access">{body}</table>'
    )


def _ways_in(accesses: Sequence[Access]) -> str:
    working = [
        f"✓ <b>{_text(each.bootstrap or '')}</b> ({_text(_listener(each))})"
        for each in accesses
        if each.outcome is Outcome.OK
    ]
    failing = [
        f"{'?' if each.outcome is Outcome.CANNOT_TELL else '✗'} {_text(each.listener)}. "
        + _text(each.why)
        for each in accesses
    ]
    return "<br>".join(working or failing)


def _listener(access: Access) -> str:
    plain = access.protocol in ("PLAINTEXT", access.listener)
    return access.listener if plain else f"{access.listener}, over {access.protocol}"


def _text(plain: str) -> str:
    return escape(printable(plain.expandtabs(4)))
