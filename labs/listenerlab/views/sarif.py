"""Findings as SARIF 2.1.0, which code-scanning services show beside the lines of a pull request."""

import json
import os
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from listenerlab.catalogue import warnings
from listenerlab.catalogue.rules import RULES
from listenerlab.check.report import Finding
from listenerlab.views.report import explanation

_LEVELS = {"fault": "error", "warning": "warning", "cannot-tell": "note"}
# Nothing is the worse for these.
_NOTES = (warnings.SPARE_LISTENER.name, warnings.SPARE_SETTING.name, warnings.USELESS_PORT.name)


def render(findings: Iterable[Finding]) -> str:
    # Projects that share a file share its findings.
    unique = list({(e.file, e.line, e.code, e.service, e.message): e for e in findings}.values())
    codes = sorted({each.code for each in unique})
    driver = {
        "name": "listenerlab",
        "version": version("listenerlab"),
        "rules": [*map(_rule, codes)],
    }
    results = [_result(each, codes.index(each.code)) for each in unique]
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }
    return json.dumps(log, indent=2)


def _rule(code: str) -> dict[str, Any]:
    return {
        "id": code,
        "shortDescription": {"text": RULES[code].when},
        "help": {"text": explanation(code)},
    }


def _result(finding: Finding, index: int) -> dict[str, Any]:
    advice = f"Fix: {finding.fix.summary}" if finding.fix else finding.remedy
    text = f"{finding.service}: " * bool(finding.service) + f"{finding.message} {advice}".strip()
    path = PurePath(os.path.relpath(finding.file)).as_posix()
    location = {
        "artifactLocation": {"uri": quote(path, errors="surrogateescape")},
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.code,
        "ruleIndex": index,
        "level": "note" if finding.code in _NOTES else _LEVELS[finding.severity],
        # In SARIF, square brackets would make a link of a user's text.
        "message": {"text": text.replace("[", "\\[").replace("]", "\\]")},
        "locations": [{"physicalLocation": location}],
    }
