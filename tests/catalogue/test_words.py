"""The catalogue is whole, its gaps are filled, and the logic has no sentences of its own."""

import ast
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

import listenerlab
from listenerlab.catalogue.causes import OF_A_CONNECTION, OF_AN_ATTEMPT
from listenerlab.catalogue.problem import Message
from listenerlab.diagnosis.diagnose import diagnose
from listenerlab.diagnosis.observation import Observation
from listenerlab.kafka.client import ClientSettings
from listenerlab.trace import Address, AdvertisedBroker, Cause, Metadata, Stage, Step, judge

PACKAGE = Path(listenerlab.__file__).parent
PARTS = "trace kafka networks readers prediction fixes check explain diagnosis probe"
# These put together their errors for unusable input from pieces.
PARSERS = {"assembly", "client_file", "compose", "files", "formats", "mending", "services", "shell"}
PARSERS |= {"stores", "yaml_tree", "diff"}  # The last has a line that `patch` has to find.
PARSERS |= {"ephemeral", "kubectl"}  # They also match the words of kubectl.
PARSERS |= {"addresses"}  # Its pattern has the words that stand before an address in a log.
LOGIC = [
    path
    for part in PARTS.split()
    for path in sorted((PACKAGE / part).glob("**/*.py" if part == "probe" else "*.py"))
    if path.stem not in PARSERS
]
REMARKS = {Cause.UNVERIFIED, Cause.TOPICS_UNREAD, Cause.UNDER_REPLICATED}
# The judge finds these by comparing steps. No one step has them.
COMPARED = {Cause.TWO_CLUSTERS, Cause.SHARED_ADDRESS}


def test_every_cause_that_can_decide_has_one_row_of_words():
    assert sorted([*OF_A_CONNECTION, *OF_AN_ATTEMPT]) == sorted(set(Cause) - REMARKS)


@pytest.mark.parametrize("cause", sorted(set(Cause) - REMARKS - COMPARED))
def test_the_judge_has_a_rule_for_every_cause(cause):
    address = Address("kafka", 9092)
    steps = [Step(Stage.METADATA, address, True, ""), Step(Stage.TLS, address, None, "", 1, cause)]
    ruling = judge(steps)
    assert ruling.cause is cause and ruling.outcome != "ok"


@pytest.mark.parametrize("cause", OF_A_CONNECTION)
def test_doctor_fills_in_the_words_for_either_connection(cause):
    address = Address("kafka", 9092)
    entry = Observation(address, None, metadata=Metadata((AdvertisedBroker(1, address),)))
    entry = entry.with_step(Step(Stage.METADATA, address, True, ""))
    first, second = (Observation(address, n).ended(Stage.TLS, cause, "why") for n in (None, 1))
    for seen in ([first], [entry, second]):
        trace = diagnose("here", "kafka:9092", ClientSettings(), seen)
        assert "kafka:9092" in trace.verdict and "{" not in " ".join([trace.verdict, *trace.advice])


def formatted():
    """Each `words.NAME.format(...)` in the package: where it is, the text, and the facts given."""
    for path in sorted(PACKAGE.rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        if "listenerlab.catalogue" not in source:
            continue
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for call in ast.walk(ast.parse(source)):
            match call:
                case ast.Call(
                    ast.Attribute(ast.Attribute(ast.Name(module), constant), "format"), [], facts
                ) if constant.isupper() and all(fact.arg for fact in facts):
                    text = getattr(getattr(import_module(name), module), constant)
                    text = text.text + text.remedy if isinstance(text, Message) else text
                    yield f"{name}:{call.lineno}", text, {fact.arg for fact in facts}


def test_each_gap_in_a_sentence_is_given_its_fact():
    calls = list(formatted())
    assert len(calls) > 100
    for where, text, facts in calls:
        assert {gap for _, gap, _, _ in Formatter().parse(text) if gap} == facts, where


def sentences(node):
    """Strings of four words or more, apart from docstrings and the errors for unusable input."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Raise() | ast.Call(ast.Name("BadInput")):
            return
        case ast.Constant(str(text)) if sum(word.isalpha() for word in text.split()) >= 4:
            yield text
    for child in ast.iter_child_nodes(node):
        yield from sentences(child)


def test_a_sentence_is_recognised():
    assert list(sentences(ast.parse('x = f"{it} is not a broker"'))) == [" is not a broker"]


@pytest.mark.parametrize("path", LOGIC, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_logic_holds_no_sentence(path):
    assert list(sentences(ast.parse(path.read_text(encoding="utf-8")))) == []
