"""The README's output is real, and the docs name only files that exist."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from listenerlab import Stack
from listenerlab.cli import main

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"))


def session(name):
    """The command that the README shows, and its output."""
    (block,) = (b for b in blocks(README, "console") if b.startswith(f"$ listenerlab {name} "))
    return block.removeprefix("$ ").split("\n", 1)


def test_the_readme_shows_what_check_prints(tmp_path, monkeypatch):
    (file,), (command, output) = blocks(README, "yaml"), session("check")
    monkeypatch.chdir(tmp_path)
    Path("compose.yaml").write_text(file)
    assert CliRunner().invoke(main, shlex.split(command)[1:]).stdout == output


@pytest.mark.lab
def test_the_readme_shows_what_doctor_prints():
    def words(text):
        """Less the IP addresses, which the engine chooses."""
        return re.sub(r"(\d+\.){3}\d+( and ::1)?|::1 and 127\.0\.0\.1", "IP", text).split()

    command, output = session("doctor")
    with Stack("docker") as stack:
        assert words(stack.run("app", command).stdout) == words(output)


def test_the_example_of_a_prediction_runs(monkeypatch, capsys):
    (example,) = blocks(ROOT / "docs/prediction.md", "python")
    monkeypatch.chdir(ROOT)
    exec(example, {})
    assert capsys.readouterr().out.startswith("advertised-unreachable\nNo faults.\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_module_paths_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r"\]\((?!http)([^)#]+)", re.sub(r"`[^`\n]+`", "", text))
    modules = re.findall(r"`(\w+/[\w/]+\.py)`", text)
    assert links
    assert [link for link in links if not (page.parent / link).exists()] == []
    homes = (ROOT, ROOT / "labs/listenerlab", ROOT / "tests")
    assert [each for each in modules if not any((home / each).exists() for home in homes)] == []


def test_a_link_within_a_reference_page_has_a_target_for_jupyterlab():
    pages = {page: page.read_text(encoding="utf-8") for page in ROOT.glob("book/reference/*.md")}
    links = [(page, to) for page, text in pages.items() for to in re.findall(r"\]\(#(.*?)\)", text)]
    assert links
    assert [link for link in links if f'data-jupyter-id="{link[1]}"' not in pages[link[0]]] == []
