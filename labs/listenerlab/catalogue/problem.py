"""A Rule, the Messages in which it is cited, and the Problem that comes of citing it."""

from typing import Literal, NamedTuple, get_args

from listenerlab.trace import Origin

Severity = Literal["fault", "cannot-tell", "warning"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""The gravest first."""


class Rule(NamedTuple):
    """`when` it applies, the `remedy`, and the `words` to look for in the broker's log.

    Kafka's wording varies with its version, so `words` may hold several fragments.
    """

    name: str
    when: str
    remedy: str
    words: tuple[str, ...] = ()

    def says(self, text: str, remedy: str = "") -> "Message":
        """One way of breaking the rule. It needs a `remedy` only if the rule's does not fit."""
        return Message(self, text, remedy)


class Problem(NamedTuple):
    """Something that is wrong with a deployment, or may be.

    `subject` is the listener or the key concerned. `service` and `severity` are filled in when
    the problems of a whole deployment are gathered.
    """

    rule: Rule
    message: str
    remedy: str = ""
    origin: Origin | None = None
    subject: str = ""
    service: str = ""
    severity: Severity = "fault"

    def at(self, origin: Origin | None, subject: str = "") -> "Problem":
        return self._replace(origin=origin, subject=subject)

    def of(self, service: str, severity: Severity) -> "Problem":
        return self._replace(service=service, severity=severity)

    @property
    def key(self) -> tuple[str, str, str]:
        """Identifies it across an edit."""
        return self.rule.name, self.service, self.subject


class Message(NamedTuple):
    rule: Rule
    text: str
    remedy: str = ""

    def format(self, **facts: object) -> Problem:
        return Problem(self.rule, self.text.format(**facts), self.remedy.format(**facts))
