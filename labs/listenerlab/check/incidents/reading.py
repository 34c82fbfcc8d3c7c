"""Reads `incident.yaml`, and checks it against the Compose file or manifest that it is about."""

import re
from collections.abc import Iterable

from listenerlab.catalogue.text import quoted
from listenerlab.check.incidents.fields import Fields
from listenerlab.check.incidents.files import written
from listenerlab.check.incidents.ticket import Allowance, Check, Excerpt, Keep, Requirement, Ticket
from listenerlab.check.incidents.written import Written
from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.kafka.listener import PROTOCOLS
from listenerlab.readers.yaml_tree import parse_yaml
from listenerlab.trace import Outcome

FORMAT = 1
LEVELS = ("easy", "medium", "hard")

_REQUIRED = ("title", "story", "requirements", "hints", "explanation", "edits")
_OPTIONAL = (
    *("format", "level", "area", "chapter", "brokers", "outcome"),
    *("taken_ports", "keep", "checks", "allow"),
)
_OF_A_CLIENT = ("bootstrap", "bootstrap_from", "settings", "command", "may_dial")
_FAILURES = [each.value for each in Outcome if each is not Outcome.OK]


def read_ticket(
    text: str, name: str, starter: Deployment, other_files: Iterable[str] = ()
) -> Ticket:
    """`starter` is the broken stack, and `other_files` are the texts that lie beside its file."""
    documents = parse_yaml(text, name)
    if len(documents) != 1:
        how_many = "is empty" if not documents else "has several YAML documents"
        raise BadInput(f"{name} {how_many}.", "Describe one incident in it.")
    if isinstance(documents[0].value, dict):
        stated = documents[0].get("format")
        if stated.value not in (None, str(FORMAT)):
            cause = f"{stated.origin}: `format` is not {FORMAT}, the one that this release reads."
            raise BadInput(cause, "Update the book.")
    top, file = Fields(documents[0], "", _REQUIRED, _OPTIONAL), written(starter)
    clients = top.parts("requirements", ["place"], _OF_A_CLIENT)
    return Ticket(
        title=" ".join(top.text("title").split()),
        level=top.choice("level", LEVELS) if "level" in top else "medium",
        area=top.text("area"),
        chapter=top.text("chapter"),
        story=top.text("story"),
        brokers=_brokers(top, file),
        requirements=tuple(_requirement(each, file) for each in clients),
        outcome=Outcome(top.choice("outcome", _FAILURES)) if "outcome" in top else None,
        hints=top.texts("hints"),
        explanation=top.text("explanation"),
        edits=_edits(top, [starter.inputs.texts[starter.inputs.names[0]], *other_files]),
        taken_ports=top.numbers("taken_ports", 65535),
        keep=tuple(
            Keep(_path(each, file), each.text("rule"), each.pattern("ignoring"))
            for each in top.parts("keep", ["path", "rule"], ["ignoring"])
        ),
        checks=tuple(
            Check(_place(each, file), each.text("command"), each.text("rule"))
            for each in top.parts("checks", ["place", "command", "rule"])
        ),
        allow=frozenset(map(Allowance, top.choices("allow", [each.value for each in Allowance]))),
    )


def _brokers(top: Fields, file: Written) -> int:
    return top.number("brokers", len(file.brokers)) if "brokers" in top else len(file.brokers)


def _requirement(fields: Fields, file: Written) -> Requirement:
    wanted = Requirement(
        place=_place(fields, file),
        bootstrap=fields.text("bootstrap") or None,
        settings=fields.settings("settings"),
        command=fields.text("command") or None,
        bootstrap_from=_excerpt(fields, file),
        may_dial=tuple(host.lower() for host in fields.texts("may_dial")),
    )
    if wanted.protocol not in PROTOCOLS:
        remedy = f"Choose from: {', '.join(PROTOCOLS)}."
        raise fields.refuse("settings", "has an unknown security.protocol.", remedy)
    if wanted.bootstrap:
        try:
            parse_bootstrap(wanted.bootstrap)
        except BadInput as error:
            why = f"cannot be used. {error.cause}"
            raise fields.refuse("bootstrap", why, error.remedy) from None
    elif not file.bootstrap(wanted):
        why = f"is missing, and {wanted.place} has no BOOTSTRAP_SERVERS variable."
        raise fields.refuse("bootstrap", why, "Give one of the two.")
    return wanted


def _excerpt(fields: Fields, file: Written) -> Excerpt | None:
    if "bootstrap_from" not in fields:
        return None
    if "bootstrap" in fields:
        raise fields.refuse("bootstrap_from", "is given with `bootstrap`.", "Keep one.")
    source = fields.part("bootstrap_from", ["path", "pattern"])
    excerpt = Excerpt(_path(source, file), source.pattern("pattern", groups=1))
    if not re.search(excerpt.pattern, file.at(excerpt.path) or ""):
        raise source.refuse("pattern", f"matches nothing in {excerpt.path}.")
    return excerpt


def _place(fields: Fields, file: Written) -> str:
    place, places = fields.text("place"), file.places
    if place not in places:
        why = f"is {quoted(place)!r}, which is no {file.place_noun} of the {file.noun}."
        raise fields.refuse("place", why, f"Choose from: {', '.join(places)}.")
    return place


def _path(fields: Fields, file: Written) -> str:
    if file.at(path := fields.text("path")) is None:
        raise fields.refuse("path", f"leads to nothing in the {file.noun}.", file.path_rule)
    return path


def _edits(top: Fields, texts: list[str]) -> tuple[tuple[str, str], ...]:
    edits = []
    for edit in top.parts("edits", ["from", "to"]):
        old, new = edit.exact("from"), edit.exact("to")
        if not old or not any(old in text for text in texts):
            remedy = "Copy the text exactly, and allow for the edits above it."
            raise edit.refuse("from", "is in none of the incident's files.", remedy)
        texts = [text.replace(old, new) for text in texts]
        edits.append((old, new))
    return tuple(edits)
