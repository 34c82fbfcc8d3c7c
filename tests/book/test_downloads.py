"""What the site offers to download, as far as that can be told without starting it."""

import re
import sys
from base64 import b64decode

import nbformat
import pytest
import yaml

from listenerlab.book import chapters, compose_downloads
from listenerlab.book.notebook_downloads import standalone
from listenerlab.book.plain_downloads import JOB
from listenerlab.stack.paths import COMPOSE

OFFERED = compose_downloads.offered()
CHAPTERS = [path for path in chapters.notebooks() if path.name[0].isdigit()]
# Before adding one, read its Dockerfile: see docs/downloads.md.
PUBLIC = {
    "alpine/openssl",
    "alpine/socat",
    "apache/kafka:4.4.0",
    "certbot/certbot",
    "confluentinc/cp-kafka:7.9.0",
    "debian:12-slim",
    "haproxy:lts",
}
FOR_FEW_BROKERS = {
    "KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR",
    "KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR",
    "KAFKA_TRANSACTION_STATE_LOG_MIN_ISR",
    "KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR",
    "KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR",
}


def is_broker(service):
    settings = service.get("environment", {})
    return "broker" in settings.get("KAFKA_PROCESS_ROLES", "") or "KAFKA_BROKER_ID" in settings


STACKS = sorted(path for path in COMPOSE.rglob("*.yaml") if path.parent.name != "kubernetes")


@pytest.mark.parametrize("path", STACKS, ids=lambda path: path.stem)
def test_every_broker_has_a_health_check_and_can_hold_kafkas_own_topics(path):
    brokers = list(filter(is_broker, yaml.safe_load(path.read_text()).get("services", {}).values()))
    for broker in brokers:
        port = re.fullmatch(r"nc -z 127\.0\.0\.1 (\d+)", broker["healthcheck"]["test"])[1]
        bound = broker["environment"]["KAFKA_LISTENERS"]
        assert re.search(rf"(?<!CONTROLLER)://(127\.0\.0\.1)?:{port}\b", bound)
        assert len(brokers) >= 3 or broker["environment"].keys() >= FOR_FEW_BROKERS


@pytest.mark.parametrize("key", OFFERED)
def test_a_file_relies_on_nothing_that_only_the_stand_in_has(key):
    text = OFFERED[key].text
    services = yaml.safe_load(text)["services"].values()
    defaults = {re.sub(r"\$\{\w+:-(.+)\}", r"\1", service["image"]) for service in services}
    assert defaults <= PUBLIC
    commands = str(
        [service.get(word) for service in services for word in ("command", "entrypoint")]
    )
    assert not re.search(r"\b(forward|listenerlab|kcat|kafka-run|kafka-ready)\b", commands)
    # In apache/kafka, Kafka's scripts are not on PATH.
    assert not re.search(r"(?<![\w/-])kafka-[\w-]+\.sh", commands)


def test_only_what_needs_the_labs_own_image_is_held_back():
    held_back = {path.stem for path in COMPOSE.glob("*.yaml")} - OFFERED.keys()
    for stem in held_back:
        assert re.search(r"image: listenerlab", (COMPOSE / f"{stem}.yaml").read_text())
    assert held_back >= {"lets-encrypt", "spark-cluster", "zookeeper"}
    assert OFFERED.keys() >= {"docker", *(f"recipes/{p.stem}" for p in COMPOSE.glob("recipes/*"))}


@pytest.mark.parametrize(
    "needs",
    [
        "services: {a: {image: 'listenerlab:spark'}}",
        "services: {a: {build: .}}",
        "services: {a: {image: x, env_file: a.env}}",
        "services: {a: {image: x, volumes: ['./keys:/keys']}}",
        "services: {a: {image: x, volumes: [{type: bind, source: ./keys, target: /keys}]}}",
        "{services: {a: {image: x}}, configs: {c: {file: c.txt}}}",
        "include: [docker.yaml]",
    ],
)
def test_a_new_stack_is_offered_unless_it_needs_something_of_ours(needs, tmp_path):
    (tmp_path / "needy.yaml").write_text(needs)
    (tmp_path / "plain.yaml").write_text("services: {a: {image: x, volumes: ['data:/data']}}")
    assert list(compose_downloads.offered(tmp_path)) == ["plain"]


def test_the_job_is_short_and_needs_only_pyspark_and_its_chapter_offers_every_file():
    files = JOB.offered()
    imported = re.findall(r"^\s*(?:from|import) (\w+)", files["replicate.py"], re.M)
    assert set(imported) - sys.stdlib_module_names == {"pyspark"}
    assert len(files["replicate.py"].splitlines()) <= 90
    assert sorted(name for path in CHAPTERS for name in JOB.of_a_chapter(path)) == list(files)


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_notebook_keeps_its_code_and_figures_and_points_to_no_other_file(path):
    alone, original = standalone(path, None), chapters.without_outputs(path)
    nbformat.validate(alone)

    def sources(notebook, kind):
        return ["".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == kind]

    assert sources(alone, "code") == sources(original, "code")
    prose = "\n".join(sources(alone, "markdown"))
    assert re.findall(r"""(?:\]\(|(?:src|href)=["'])(?!https?:|data:|#)[^\s)]{1,60}""", prose) == []
    figures = re.findall(r"!\[[^]]*\]\((.+?)\)", "\n".join(sources(original, "markdown")))
    inside = re.findall(r'src="data:image/[\w+]+;base64,(.+?)"', prose)
    assert list(map(b64decode, inside)) == [(path.parent / f).read_bytes() for f in figures]


@pytest.fixture
def cells(tmp_path):
    def of(markdown, *addresses):
        cell = nbformat.v4.new_markdown_cell(markdown)
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "n.ipynb")
        return ["".join(c["source"]) for c in standalone(tmp_path / "n.ipynb", *addresses)["cells"]]

    return of


def test_the_first_cell_says_what_to_install(cells):
    known, _ = cells("", "https://forge.test/team/book")
    assert 'pip install "listenerlab[book] @ git+https://forge.test/team/book"' in known
    assert 'pip install ".[book]"' in cells("", None)[0]


def test_a_link_leads_to_the_site_or_else_names_its_file(cells):
    link = "See [the `doctor`\npage](reference/doctor.md#tls)."
    assert cells(link, None)[1] == "See the `doctor`\npage (`book/reference/doctor.md`)."
    assert cells(link, None, "https://site.test/kafka/")[1] == (
        "See [the `doctor`\npage](https://site.test/kafka/book/reference/doctor.html#tls)."
    )


def test_code_and_links_that_already_work_are_left_alone(cells):
    text = "`a[0](b)` [up](#top) [out](https://a.test/b)\n```python\nf[1](x.md)\n```"
    assert cells(text, None)[1] == text
