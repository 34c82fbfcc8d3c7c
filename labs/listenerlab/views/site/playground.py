"""The playground: `listenerlab check` on pasted text."""

import json
from collections.abc import Mapping
from functools import lru_cache
from html import escape

from listenerlab.catalogue.text import label, printable
from listenerlab.check import check
from listenerlab.check.report import Access, Report
from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput, LabError
from listenerlab.kafka.listener import PROTOCOLS
from listenerlab.readers.container import DIALECTS
from listenerlab.readers.files import read_text
from listenerlab.trace import HOST, REMOTE, Outcome, Place, Unknown
from listenerlab.trace.unknown import MACHINE_ADDRESS
from listenerlab.views import notebook, text
from listenerlab.views.site import forms
from listenerlab.views.site.findings import access_html, finding_html
from listenerlab.views.site.forms import Answer, Question

_NAME = "your file"
_EXAMPLE_ADDRESS = "203.0.113.10"  # reserved for documentation
_CLIENT_LIKE = tuple(map(Place.service, ("app", "client", "driver")))
_ABOUT_THE_FILE = ("text", "env", "profiles", "version", "dialect")
_BLANK = dict.fromkeys((*_ABOUT_THE_FILE, "place", "bootstrap", "protocol", "address"), "")
_MORE = (
    ("address", "The broker's machine, as others see it (--host-address)", "kafka.example.com"),
    ("version", "Kafka's version (--kafka-version)", "3.9"),
    ("profiles", "Compose profiles (--profile)", "one, another"),
)


def form(presets: Mapping[str, str]) -> str:
    """The whole form, opened on the first of `presets`, which maps titles to files."""
    title, pasted = next(iter(presets.items()))
    first = _answer({**_BLANK, "text": pasted}).regions
    examples = [("", "Your own file"), *((name, name) for name in presets)]
    protocols = [("", "as the listener does"), *((name, name) for name in PROTOCOLS)]
    dialects = [("", "go by its name"), *((name, name) for name in DIALECTS)]
    more = (
        *(_input(*each) for each in _MORE),
        forms.select(
            "dialect", "What the image is built on (--dialect)", forms.options(dialects, "")
        ),
    )
    body = (
        forms.row(forms.select("preset", "Start from", forms.options(examples, title)))
        + _editor("text", "Compose file, server.properties or env file", pasted, 13)
        + forms.row(
            forms.select("place", "The client stands on", first["place"]),
            _input("bootstrap", "bootstraps at", "empty: our guess"),
            forms.select("protocol", "and speaks", forms.options(protocols, "")),
        )
        + "<details><summary>What the file does not say</summary>"
        + _editor("env", "Variables, as in .env", "", 3)
        + f"{forms.row(*more)}</details>"
    )
    controls = f'<div class="lab-controls lab-stacked">{body}</div>'
    return forms.form("playground", presets, "Playground", controls, first["result"])


def _editor(name: str, title: str, content: str, rows: int) -> str:
    # A spelling checker may send what it checks to a server.
    return (
        f'<label><span>{title}</span><textarea name="{name}" rows="{rows}" wrap="off" '
        f'aria-label="{title}" spellcheck="false" autocapitalize="off" autocorrect="off">\n'
        f"{escape(content)}</textarea></label>"
    )


def _input(name: str, title: str, hint: str) -> str:
    return (
        f'<label><span>{escape(title)}</span><input name="{name}" placeholder="{hint}" '
        'spellcheck="false" autocapitalize="off" autocorrect="off"></label>'
    )


def answer(question: Question) -> Answer:
    values, settled = dict(question.values), {}
    latest = [name for name in question.changed if name in ("preset", "text")][-1:]
    if latest == ["preset"]:
        settled = {**_BLANK, "text": json.loads(question.data).get(values["preset"], "")}
    elif latest:
        settled = {"preset": ""}
    found = _answer(values | settled)
    settled.pop("place", None)  # Its options say which is chosen.
    return Answer(found.summary, found.regions, settled)


def _answer(values: Mapping[str, str]) -> Answer:
    regions = {}
    try:
        address = values["address"].strip() or None
        deployment, whole = _read(address, *(values[name] for name in _ABOUT_THE_FILE))
        places, place = deployment.network().places(), Place.parse(values["place"])
        if place not in places:
            place = _likely_place(deployment, whole, places)
        regions["place"] = forms.options(((each, _title(each)) for each in places), place)
        bootstrap = values["bootstrap"].strip() or _likely_bootstrap(whole, place)
        protocol = values["protocol"] or _likely_protocol(whole, bootstrap)
        one = check(
            deployment, str(place), bootstrap, host_address=address, security_protocol=protocol
        )
    except LabError as error:
        refused = forms.refusal(error)
        return Answer(refused.summary, {**regions, **refused.regions})
    assert one.trace
    summary = f"{text.heading(one.trace)}: {one.trace.outcome}. {one.trace.verdict}"
    result = notebook.trace_html(one.trace) + _findings(deployment, one, whole)
    return Answer(summary, {**regions, "result": result})


@lru_cache(maxsize=1)  # Moving the client changes nothing here.
def _read(
    address: str | None, pasted: str, env: str, profiles: str, version: str, dialect: str
) -> tuple[Deployment, Report]:
    if not pasted.strip():
        raise BadInput("There is no file yet.", "Paste one above, or start from an example.")
    deployment = read_text(
        pasted,
        _NAME,
        files={".env": env},
        profiles=profiles.replace(",", " ").split(),
        kafka_version=version.strip() or None,
        dialect=dialect or None,
    )
    return deployment, check(deployment, host_address=address)


def _findings(deployment: Deployment, one: Report, whole: Report) -> str:
    files = deployment.inputs.texts
    told = {(each.file, each.line, each.message) for each in one.findings}
    others = [each for each in whole.findings if (each.file, each.line, each.message) not in told]
    return (
        "".join(finding_html(each, files, _NAME) for each in one.findings)
        + '<p class="lab-heading">The file as a whole</p>'
        + access_html(whole)
        + "".join(finding_html(each, files, _NAME) for each in others)
        + notebook.card("<b>Assuming</b>", "".join(map(notebook.paragraph, one.assumptions)))
    )


def _title(place: Place) -> str:
    return f"the container {printable(place.name)}" if place.is_service else label(place)


def _likely_place(deployment: Deployment, report: Report, places: list[Place]) -> Place:
    """A client in the file that fails, or the host if a broker is published, or a neighbour."""
    failing = [Place.service(each.service) for each in report.clients if each.outcome != Outcome.OK]
    brokers = {each.place: each for each in deployment.services.values() if each.broker}
    published = [HOST for each in brokers.values() if each.ports or each.shares == HOST]
    ways_in = (each.where for each in report.table if each.bootstrap)
    admitted = [place for place in ways_in if place not in brokers]
    admitted.sort(key=lambda place: place not in _CLIENT_LIKE)
    return next((place for place in (*failing, *published, *admitted) if place in places), HOST)


def _likely_bootstrap(report: Report, place: Place) -> str:
    """What the file gives this client, or else an address that leads to a listener."""
    written = [each.bootstrap for each in report.clients if Place.service(each.service) == place]
    ways = [each for each in report.table if each.place == str(place) and each.bootstrap]
    found = [each.bootstrap or "" for each in sorted(ways, key=lambda a: a.outcome != Outcome.OK)]
    found = [each.replace(str(MACHINE_ADDRESS), _EXAMPLE_ADDRESS) for each in (*written, *found)]
    fallback = {HOST: "localhost", REMOTE: _EXAMPLE_ADDRESS}.get(place) or next(
        (node.service for node in report.nodes if node.role == "broker"), "localhost"
    )
    return next((each for each in found if not Unknown.as_host(each)), f"{fallback}:9092")


def _likely_protocol(report: Report, bootstrap: str) -> str:
    def leads_there(access: Access) -> bool:
        return (access.bootstrap or "").rpartition(":")[2] == bootstrap.rpartition(":")[2]

    listeners = [*filter(leads_there, report.table), *report.table]
    return next((each.protocol for each in listeners if each.protocol in PROTOCOLS), "PLAINTEXT")
