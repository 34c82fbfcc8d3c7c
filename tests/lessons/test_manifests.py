"""The Kubernetes chapter's manifests, and what its graders accept before they touch a cluster."""

import re

import pytest

from listenerlab import BadInput
from listenerlab.book import chapters, copy
from listenerlab.book.plain_downloads import MANIFESTS
from listenerlab.lessons import manifests
from listenerlab.lessons.manifests import manifest, objects

OFFERED = MANIFESTS.offered()
POD = "kind: Pod\nmetadata: {name: solo, namespace: streams}\n"


def test_the_chapter_offers_every_manifest_in_the_order_of_use():
    named = MANIFESTS.of_a_chapter(chapters.BOOK / "11e-kubernetes.ipynb")
    assert sorted(named) == list(OFFERED) and named[:2] == ["brokers.yaml", "clients.yaml"]
    assert MANIFESTS.of_a_chapter(chapters.BOOK / "03-docker.ipynb") == []


def test_the_manifests_name_only_public_images():
    images = set(re.findall(r"image: (\S+)", "".join(OFFERED.values())))
    assert images == {"apache/kafka:4.4.0", "debian:12-slim", "haproxy:lts"}


def test_the_two_files_of_brokers_differ_only_in_their_listeners():
    def without_listeners(file):
        found = objects(OFFERED[file])
        container = found[-1]["spec"]["template"]["spec"]["containers"][0]
        listeners = r"KAFKA_(ADVERTISED_)?LISTENER"
        container["env"] = [v for v in container["env"] if not re.match(listeners, v["name"])]
        return found

    assert without_listeners("brokers.yaml") == without_listeners("brokers-outside.yaml")


def test_the_patch_only_adds_a_listener():
    before = manifests.advertised(objects(OFFERED["brokers-outside.yaml"]))
    after = manifests.advertised(objects(f"kind: StatefulSet\n{OFFERED['tls-patch.yaml']}"))
    assert after == before | {"TLS://$(POD_NAME).example.test:30443"}


def test_a_part_of_a_file_is_valid_alone():
    services = objects(manifest("brokers.yaml", "Service").text)
    assert [each["metadata"]["name"] for each in services] == ["brokers", "kafka"]
    assert len(objects(manifest("own-ports.yaml", "external-1").text)) == 1


@pytest.mark.parametrize("asked", [("../docker.yaml",), ("brokers.yaml", "Ingress")])
def test_what_is_not_there_is_named(asked):
    with pytest.raises(BadInput, match=asked[-1]):
        manifest(*asked)


@pytest.mark.parametrize(
    "text",
    ["", "words", "- 1", "kind: [", "metadata: 3", f"{POD}---\n{POD}", POD.replace("Pod", "Job")],
)
def test_an_answer_that_is_not_the_one_object_is_refused(text):
    manifests.require_only(f"---\n{POD}---\n", "Pod", "streams", "solo")
    with pytest.raises(BadInput):
        manifests.require_only(text, "Pod", "streams", "solo")


def test_a_readers_copy_of_the_book_has_every_manifest(tmp_path):
    copy.refresh(tmp_path)
    assert sorted(path.name for path in tmp_path.glob("compose/kubernetes/*")) == list(OFFERED)
