"""A chapter's controls: what the page shows is what the Python model says."""

import random
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from listenerlab.kafka.replication import Cluster
from listenerlab.trace import Address
from listenerlab.views import notebook
from listenerlab.views.pod_board import PodBoard
from listenerlab.views.site import board, carried, kubernetes_control

LISTENERS, CLUSTER = "book/02-four-settings.html", "book/07-three-brokers.html"
# Sets each control as a reader would, and returns the answer beside the same parse of `wanted`.
CHOOSE = """async (form, [values, wanted]) => {
    for (const [name, value] of values) {
        const control = form.elements[name];
        control[control.type == "checkbox" ? "checked" : "value"] = value;
        control.dispatchEvent(new Event("input", {bubbles: true}));
    }
    await null;
    const answer = form.querySelector(".lab-predicted");
    return [answer.innerHTML, Object.assign(answer.cloneNode(), {innerHTML: wanted}).innerHTML];
}"""
FATES = {
    "stored": "✓ stored",
    "hidden": "! stored, but hidden from consumers",
    "refused": "✗ refused: too few replicas",
    "times out": "✗ times out",
}


def verdict(page):
    expect(page.locator(".lab-control")).to_have_attribute("data-state", "answered")
    return page.locator(".lab-predicted b").first


def recorded(html, path, name):
    return carried.data(name, (html / path).read_text(encoding="utf-8"))


def test_a_chapters_widget_answers_and_is_labelled(visit):
    page = visit(LISTENERS)
    expect(page.locator(".lab-predicted")).to_contain_text("Predicted from app: ok")

    # Both are changed before the answers have loaded, and neither is lost.
    held, requests = [], []
    page.route("**/answers/*", lambda route: held.append(route))
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_label("The client stands on").select_option("host")
    page.get_by_role("combobox", name="FRED advertises").select_option("kafka0")
    expect(page.locator(".lab-said")).to_contain_text("Loading")
    held.pop().continue_()
    expect(verdict(page)).to_have_text("✗ Predicted from host: advertised-unresolvable")
    expect(page.get_by_label("and bootstraps at").locator(":checked")).to_have_text(
        "localhost:9092"
    )
    expect(page.locator(".lab-predicted")).to_contain_text("broker 0 at kafka0:9092")
    expect(page.locator(".lab-predicted")).to_contain_text("FRED://kafka0:9092")

    page.locator(".lab-predicted").get_by_text("Every step").click()
    page.get_by_role("combobox", name="FRED advertises").press("ArrowDown")
    expect(verdict(page)).to_have_text("✓ Predicted from host: ok")
    expect(page.locator(".lab-predicted details[open] > summary")).to_have_text("Every step")
    page.get_by_label("BOB on port").press("Space")
    expect(verdict(page)).to_have_text("✗ Predicted from host: broker-wont-start")
    expect(page.get_by_role("combobox", name="BOB advertises")).to_be_disabled()
    expect(page.get_by_label("BOB on port")).to_be_focused()
    expect(page.locator(".lab-said")).to_contain_text("broker-wont-start")

    page.get_by_text("A recorded run on real Kafka").click()
    expect(page.locator(".lab-recorded").get_by_text("✓ Observed from app: ok")).to_be_visible()
    assert len([url for url in requests if "/answers/" in url or "python" in url]) == 1
    assert page.workers == []


@pytest.mark.parametrize("chapter", ["02-four-settings", "03-docker", "04-cloud"])
def test_the_page_shows_the_models_answer_for_a_sample_of_states(visit, html, chapter):
    path, chance = f"book/{chapter}.html", random.Random(chapter)
    controls, compose = board.restored(recorded(html, path, "switchboard"))
    page = visit(path)
    page.get_by_label("The client stands on").select_option(index=1)
    verdict(page)
    outcomes = set()
    for _ in range(100):
        switches, values = [], []
        for n, switch in enumerate(controls.switches):
            on, host = chance.random() < 0.85, chance.choice(controls.hosts)
            port = chance.choice((switch.advertised.port, *controls.ports))
            switches.append(replace(switch, on=on, advertised=Address(host, port)))
            values += [(f"on-{n}", on), (f"host-{n}", host), (f"port-{n}", port)]
        place, port = chance.choice(list(controls.places)), chance.choice(controls.ports)
        values += [("place", place), ("bootstrap", port)]
        trace = controls.predict(compose, controls.choice(switches, place, port))
        lines = notebook.Code(controls.compose_lines(switches), "yaml", "In the Compose file")
        model = notebook.trace_html(trace, open_listing=True) + lines._repr_html_()
        shown, wanted = page.locator(".lab-control").evaluate(CHOOSE, [values, model])
        assert shown == wanted, values
        outcomes.add(trace.outcome)
    assert len(outcomes) >= 4


def test_the_kubernetes_control_shows_the_models_answer_for_every_choice(visit, html):
    path = "book/11e-kubernetes.html"
    pods, page = PodBoard(**recorded(html, path, "pods")), visit(path)
    expect(page.locator(".lab-predicted")).to_contain_text("Predicted from laptop: ok")
    page.get_by_role("combobox", name="EXTERNAL advertises").select_option("$(HOST_IP):30094")
    expect(verdict(page)).to_have_text("✗ Predicted from laptop: wrong-broker")
    for address in pods.addresses:
        for place in pods.places:
            _, model = kubernetes_control.predicted(pods, address, place)
            values = [("address", address), ("place", place)]
            shown, wanted = page.locator(".lab-control").evaluate(CHOOSE, [values, model])
            assert shown == wanted, values


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name).press("Enter")
    verdict(page)


def test_the_cluster_shows_leaders_the_quorum_and_what_a_client_can_do(visit):
    page = visit(CLUSTER)
    answer = page.locator(".lab-predicted")
    press(page, "Start kafka1", "Start kafka2", "Start kafka3")
    expect(answer.get_by_text("✓ stored")).to_have_count(6)

    press(page, "Stop kafka1", "Stop kafka2")
    expect(answer.get_by_text("refused: too few replicas")).to_have_count(3)
    expect(page.get_by_role("button", name="Stop kafka2")).to_be_focused()
    expect(page.get_by_role("button", name="Stop kafka2")).to_be_disabled()
    press(page, "Stop kafka3", "Start kafka1")
    expect(answer).to_contain_text("The controller is waiting for kafka2 or kafka3")

    press(page, "Start kafka2", "Kill controller", "Kill kafka1")
    expect(answer).to_contain_text("Quorum: lost")
    expect(answer).to_contain_text("down, still listed")
    press(page, "Kill kafka2")
    expect(page.locator(".lab-said")).to_contain_text("the model will not guess")
    expect(page.locator(".lab-trail")).to_contain_text("Kill controller, Kill kafka1.")

    press(page, "Begin again")
    expect(answer).to_contain_text("✓ Quorum")
    expect(page.locator(".lab-trail")).to_be_empty()


def test_the_cluster_follows_the_model_on_a_random_walk(visit, html):
    data, chance, page = recorded(html, CLUSTER, "cluster"), random.Random(7), visit(CLUSTER)
    model = Cluster.healthy(tuple(map(tuple, data["replicas"])), 2)
    press(page, "Start kafka1", "Start kafka2", "Start kafka3")
    for _ in range(120):
        node, verb = chance.choice((0, 1, 1, 2, 2, 3, 3)), chance.choice(("Stop", "Kill"))
        if not node:
            name, model = "controller", model.with_quorum(not model.quorum)
            verb = "Start" if model.quorum else verb
        elif node in model.running:
            name = f"kafka{node}"
            model = model.without_broker(node, orderly=verb == "Stop") or model
        else:
            name, verb, model = f"kafka{node}", "Start", model.with_broker(node)
        page.locator(f"button[value='{verb} {name}']").dispatch_event("click")
        cells = page.locator(".lab-predicted td").all_text_contents()
        rows = [cells[start : start + 4] for start in (0, 4, 8)]
        assert [r.index("★ leader") + 1 if "★ leader" in r else -1 for r in rows] == [
            *model.leaders
        ]
        assert all({int(n) for n in re.findall(r"\d", row[3])} == model.isr for row in rows)
        writes = [model.write(p, acks_all=acks) for p in range(3) for acks in (True, False)]
        assert cells[12:] == [FATES[each] for each in writes]


def test_a_failed_download_is_explained_and_tried_again(visit):
    page = visit(LISTENERS)
    place, said = page.get_by_label("The client stands on"), page.locator(".lab-said")
    page.clock.install()
    for handler, words in [
        (lambda route: route.fulfill(status=503), "could not be downloaded"),
        (lambda route: route.fulfill(body="", content_type="text/javascript"), "arrived damaged"),
    ]:
        page.route("**/answers/*", handler)
        place.select_option("laptop")
        expect(said).to_contain_text(f"{words}. Use a control to try again")

    held = []
    page.route("**/answers/*", lambda route: held.append(route))
    place.select_option("app")
    page.clock.fast_forward("00:31")
    expect(said).to_contain_text("did not arrive within 30 seconds")

    page.unroute_all()
    place.select_option("host")
    expect(verdict(page)).to_have_text("✓ Predicted from host: ok")
    visit.complaints[:] = [each for each in visit.complaints if "503" not in each]


def test_the_controls_work_in_a_page_that_is_opened_as_a_file(chromium, html):
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto((html / LISTENERS).as_uri())
        page.get_by_label("The client stands on").select_option("host")
        expect(page.locator(".lab-predicted")).to_contain_text("from host: ok", timeout=60_000)
