"""The chapters' widgets after Run All, and after all else that takes their stack from them."""

import re

import pytest
from playwright.sync_api import expect

from jupyterlab_driver import PATIENCE, sees
from listenerlab.stack import containers, engine

pytestmark = pytest.mark.lab

BOOTSTRAP = "localhost:9101,localhost:9102,localhost:9103"
# A word that a line break has cut has two boxes. Browsers may break after a hyphen.
BROKEN_WORDS = """root => {
    const broken = [], texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map(box => box.top)).size > 1)
                broken.push(word[0]);
        }
    }
    const cut = each => each.scrollWidth > each.clientWidth + 1;
    const labels = [...root.querySelectorAll("button, label")].filter(cut);
    return [...broken, ...labels.map(label => label.innerText)];
}"""


class Widget:
    """What a reader sees below the cell that makes a widget of this kind."""

    def __init__(self, notebook, kind):
        self.notebook, self.source = notebook, f"{kind}("
        self.output = notebook.cell(self.source).locator(".jp-OutputArea")

    def mend(self, saying, label):
        """Requires that this is said, and that its button is the only one on offer."""
        sees(self.output, saying)
        offered = self.output.locator(".mod-warning, .listenerlab-lifeline button")
        expect(offered.filter(visible=True)).to_have_text([label])
        self.has_whole_words()
        self.output.get_by_role("button", name=label).click()

    def comes_back_from_a_restart(self):
        self.notebook.restart_kernel()
        sees(self.output, "This widget has no kernel")
        expect(self.output.get_by_role("button")).to_have_count(1)
        expect(self.output.locator(".listenerlab-live")).to_be_hidden()
        self.mend("This widget has no kernel", "Run the chapter up to here")
        expect(self.output.locator(".listenerlab-live")).to_be_visible(timeout=3 * PATIENCE)
        assert self.notebook.errors() == []

    def has_whole_words(self):
        assert self.output.evaluate(BROKEN_WORDS) == []


class Listeners(Widget):
    def __init__(self, notebook):
        super().__init__(notebook, "ListenerWidget")

    def switch(self, listener):
        return self.output.get_by_label(re.compile(f"^{listener} on port"))

    def advertise(self, listener, host):
        row = self.output.locator(".widget-hbox").filter(has_text=f"{listener} on port")
        row.get_by_label("advertises").select_option(label=host)

    def stand(self, place, bootstrap=None):
        self.output.get_by_label("The client stands on").select_option(label=place)
        sees(self.output, f"Predicted from {place}")
        if bootstrap:
            self.output.get_by_label("and bootstraps at").select_option(label=bootstrap)

    def apply(self):
        self.output.get_by_role("button", name="Apply", exact=True).click()

    def applied(self):
        self.apply()
        return self.outcomes()

    def outcomes(self):
        """The predicted and the observed one, once the work that has just begun is done."""
        working = self.output.locator("progress")
        expect(working).to_be_visible(timeout=PATIENCE)
        expect(working).to_have_count(0, timeout=PATIENCE)
        sees(self.output, re.compile("A real produce and consume|refused to start"))
        text = self.output.inner_text()
        assert self.output.get_by_role("alert").all_inner_texts() == []
        assert "Not applied yet" not in text
        found = [re.search(rf"{w} from \w+: ([\w-]+)", text)[1] for w in ("Predicted", "Observed")]
        assert ("produce and consume worked" in text) == (found[1] == "ok")
        return found


class Cluster(Widget):
    def __init__(self, notebook):
        super().__init__(notebook, "ClusterWidget")

    def press(self, title):
        self.output.get_by_title(title).click()

    def is_healthy(self):
        expect(self.output.locator("progress, [role=alert]")).to_have_count(0, timeout=PATIENCE)
        for state, count in (("running", 3), ("★ leader", 3), ("✓ in sync", 6)):
            found = self.output.get_by_text(state, exact=True)
            expect(found).to_have_count(count, timeout=PATIENCE)

    def claims_nothing(self):
        expect(self.output.locator("table")).to_have_count(0)
        expect(self.output.get_by_title("Kill kafka1")).to_be_disabled()


def after_run_all(lab, chapter):
    (path,) = lab.folder.glob(f"book/{chapter}-*.ipynb")
    notebook = lab.open(f"book/{path.name}")
    notebook.run_all()
    return notebook


def test_02_after_run_all_a_refusal_and_a_second_chapter(lab):
    widget = Listeners(after_run_all(lab, "02"))
    widget.stand("host")
    sees(widget.output, "Not applied yet")
    assert widget.applied() == ["ok", "ok"]
    widget.has_whole_words()

    widget.advertise("FRED", "0.0.0.0")
    assert widget.applied() == ["broker-wont-start"] * 2
    widget.has_whole_words()
    widget.notebook.run(widget.source)
    assert widget.notebook.errors() == []
    sees(widget.output, "Observed from app: ok")

    lab.open("book/04-cloud.ipynb").run_up_to(".up()")
    widget.stand("laptop")
    widget.apply()
    widget.mend("running the stack 'cloud' for another chapter", "Take the lab back and apply")
    assert widget.outcomes() == ["ok", "ok"]


@pytest.mark.thorough
def test_03_after_run_all_has_the_listeners_and_ports_that_it_opened_with(lab):
    widget = Listeners(after_run_all(lab, "03"))
    widget.stand("app")
    widget.advertise("DOCKER", "localhost")
    assert widget.applied() == ["advertised-unreachable"] * 2
    widget.advertise("DOCKER", "kafka0")
    assert widget.applied() == ["ok", "ok"]
    widget.switch("LAN").uncheck()
    widget.stand("host", "localhost:19092")
    assert widget.applied() == ["ok", "ok"]


@pytest.mark.thorough
def test_04_after_run_all_and_a_kernel_restart(lab):
    widget = Listeners(after_run_all(lab, "04"))
    assert widget.applied() == ["ok", "ok"]
    widget.comes_back_from_a_restart()
    widget.stand("laptop", "kafka.shop.test:19092")
    assert widget.applied() == ["bootstrap-unreachable"] * 2
    widget.notebook.use_theme("JupyterLab Dark")
    widget.has_whole_words()
    widget.notebook.page.set_viewport_size({"width": 1000, "height": 1400})
    widget.has_whole_words()


@pytest.mark.thorough
def test_07_after_run_all_and_with_no_controller(lab):
    widget = Cluster(after_run_all(lab, "07"))
    sees(widget.output, "The stack is down")
    widget.claims_nothing()
    widget.mend("The stack is down", "Start the cluster")
    widget.is_healthy()

    containers.find(engine.require(), "controller").kill()
    sees(widget.output, "There is no controller")
    widget.press("Kill kafka1")
    widget.press("Start kafka1")
    widget.mend("kafka1 cannot start while there is no controller", "Start controller and kafka1")
    widget.is_healthy()


@pytest.mark.thorough
def test_the_cluster_with_a_second_chapter_on_the_same_file_and_a_kernel_restart(lab):
    start = "from listenerlab import ClusterWidget, Stack\nstack = Stack('three-brokers').up()"
    notebook = lab.new(
        f"{start}\nstack.round_trip('host', {BOOTSTRAP!r}, topic='orders')",
        f"ClusterWidget(stack, 'orders', bootstrap={BOOTSTRAP!r})",
    )
    notebook.run_all()
    widget = Cluster(notebook)
    widget.is_healthy()

    lab.new(start).run_all()
    sees(widget.output, "for another chapter")
    widget.claims_nothing()
    widget.mend("running the stack 'three-brokers' for another chapter", "Take the lab back")
    widget.is_healthy()

    widget.comes_back_from_a_restart()
    widget.press("Kill kafka2")
    sees(widget.output, "kafka2 left the ISR")
