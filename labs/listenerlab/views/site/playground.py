"""The playground: `listenerlab check` on pasted text."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from listenerlab.catalogue.text import label, printable
from listenerlab.check.checking import Checker
from listenerlab.check.report import Report
from listenerlab.errors import LabError
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.networks.names import is_public
from listenerlab.prediction.question import known_protocol, machine_address
from listenerlab.prediction.world import World
from listenerlab.trace import REMOTE, Place
from listenerlab.views import notebook, text
from listenerlab.views.site import guesses, pasted
from listenerlab.views.site.answer import FILE, Answer, refusal
from listenerlab.views.site.findings import access_html, finding_html
from listenerlab.views.site.pasted import Pasted

_ABOUT_THE_FILE = (
    "text",
    "env",
    "profiles",
    "version",
    "dialect",
    "docker",
    "forwards",
    "namespace",
)
BLANK = dict.fromkeys((*_ABOUT_THE_FILE, "place", "bootstrap", "protocol", "address"), "")
"""Every control, by name. An empty one is guessed."""

_TAKEN = "The file advertises {0}, so that is taken to be the broker's machine."
_NODE_TAKEN = "The file advertises {0} with a node port, so that is taken to be a node."
_PRIVATE = " Only clients on the same private network can reach it there."
_CORRECT = " If clients know the machine by another address, type that one above."
_ASK = (
    "The file does not settle the address of the broker's machine. Type it above, to see whether "
    "a remote client gets through and what would mend it."
)


def answer(values: Mapping[str, str]) -> Answer:
    values = {**BLANK, **values}
    try:
        file, plain = _read(*(values[name] for name in _ABOUT_THE_FILE))
    except LabError as error:
        return refusal(error)
    places, place = plain.network.places(), Place.parse(values["place"])
    if place not in places and (unlisted := plain.network.place_called(place)):
        places, place = list(dict.fromkeys([*places, unlisted])), unlisted
    try:
        address, note = _machine(plain, values)
        checker, whole = _check(plain, address)
        place = place if place in places else guesses.place(checker.found, places)
        one = _client(checker, place, values)
        asks = place == REMOTE and not address and not plain.deployment.layout.cluster
        notes = [file.note, _ASK if asks else note]
        found = _drawn(file, one, whole, notes, values)
    except LabError as error:
        found = refusal(error)
    noun = "pod" if plain.deployment.layout.cluster else "container"
    titled = [(str(each), _title(each, noun)) for each in places]
    return replace(found, places=titled, place=str(place))


@lru_cache(maxsize=1)  # Moving the client changes nothing here.
def _read(
    file: str,
    env: str,
    profiles: str,
    version: str,
    dialect: str,
    docker: str,
    forwards: str,
    namespace: str,
) -> tuple[Pasted, World]:
    found = pasted.read(
        file,
        env,
        profiles=profiles.replace(",", " ").split(),
        kafka_version=version.strip() or None,
        dialect=dialect or None,
        docker=docker or None,
        port_forwards=[each for each in re.split("[,;]", forwards) if each.strip()],
        namespace=namespace.strip() or None,
    )
    return found, World(found.deployment)


@lru_cache(maxsize=2)
def _check(plain: World, address: str | None) -> tuple[Checker, Report]:
    checker = Checker(World(plain.deployment, address) if address else plain)
    return checker, checker.file()


def _machine(plain: World, values: Mapping[str, str]) -> tuple[str | None, str]:
    """The broker's machine as others see it, and a note if that was taken from the file."""
    typed = parse_bootstrap(values["bootstrap"]) if values["bootstrap"].strip() else ()
    if given := machine_address(values["address"].strip() or None, values["place"], typed):
        return given, ""
    if taken := guesses.machine(plain):
        if plain.deployment.layout.cluster:
            return taken, _NODE_TAKEN.format(taken)
        return taken, _TAKEN.format(taken) + ("" if is_public(taken) else _PRIVATE) + _CORRECT
    return None, ""


def _client(checker: Checker, place: Place, values: Mapping[str, str]) -> Report:
    typed, found = values["bootstrap"].strip(), checker.found
    addresses = parse_bootstrap(typed) if typed else guesses.bootstrap(found, place)
    protocol = values["protocol"] or guesses.protocol(found, place, addresses)
    return checker.client(place, addresses, known_protocol(protocol))


def _drawn(
    file: Pasted, one: Report, whole: Report, notes: list[str], values: Mapping[str, str]
) -> Answer:
    assert one.trace
    told = {(each.file, each.line, each.message) for each in one.findings}
    others = [each for each in whole.findings if (each.file, each.line, each.message) not in told]
    findings = [*one.findings, *others]
    fixes = list(dict.fromkeys(each.fix for each in findings if each.fix))
    cards = [finding_html(e, file, fixes.index(e.fix) if e.fix else None) for e in findings]
    html = (
        "".join(notebook.card("<b>Note</b>", notebook.paragraph(note)) for note in notes if note)
        + notebook.trace_html(one.trace)
        + "".join(cards[: len(one.findings)])
        + '<p class="lab-heading">The file as a whole</p>'
        + access_html(whole)
        + "".join(cards[len(one.findings) :])
        + notebook.card("<b>Assuming</b>", "".join(map(notebook.paragraph, one.assumptions)))
    )
    # A fix that adds a listener moves this client to it, unless its address is guessed anyway.
    own = [each.fix for each in one.findings if values["bootstrap"].strip()]
    moves = [{"bootstrap": fix.bootstrap} if fix.bootstrap and fix in own else {} for fix in fixes]
    faults = (each for each in findings if each.severity == "fault" and each.line_at_fault)
    return Answer(
        f"{text.heading(one.trace)}: {one.trace.outcome}. {one.trace.verdict}",
        html,
        fixes=[(e.summary, file.fixed(e) | move) for e, move in zip(fixes, moves, strict=True)],
        lines=sorted({each.line for each in faults if each.file == FILE}),
    )


def _title(place: Place, noun: str) -> str:
    return f"the {noun} {printable(place.name)}" if place.is_service else label(place)
