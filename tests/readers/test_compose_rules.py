"""Compose's finer rules. Unless a test says otherwise, `docker compose config` 5.5 agrees."""

import pytest

from listenerlab.readers.compose import Project
from listenerlab.readers.files import read_file, read_text
from listenerlab.readers.sources import Sources
from listenerlab.readers.variables import interpolate, parse_env
from listenerlab.trace import Origin
from prediction.projects import APP, compose, kafka, outcome


def service(*lines, name="k"):
    return f"services:\n  {name}:\n    image: i\n" + "".join(f"    {line}\n" for line in lines)


def project(files, **environ):
    """Files named c*.yaml are given with -f, in order."""
    names = [name for name in files if name.rpartition("/")[2].startswith("c")]
    return Project(Sources(files, {}, on_disk=False), names, environ)


def environment(files, **environ):
    loaded = project(files, **environ)
    found, missing = loaded.environment(loaded.services["k"])
    assert not missing
    return {key: each.value for key, each in found.items()}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("${X:-{a}}", "x"), ("${N:-{a}}", "{a}"), ("${X:-a}b}", "xb}"), ("${N:-{a}", "{a")],
)
def test_braces_in_a_default(text, expected):
    assert interpolate(text, {"X": "x"}, Origin("f", 1)) == expected


def test_a_required_variable_that_is_empty_is_left_open():
    # Compose stops at the first.
    assert interpolate("${E:?needed}|${E?needed}", {"E": ""}, Origin("f", 1)) == "<$E>|"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("A:b", "b"),
        ("A : b", "b"),
        ("export A: b", "b"),
        ("A:", ""),
        (r'A="\$X"', "$X"),
        (r'A="\\$X"', r"\x"),
        (r'A="a\nb\"" # c', 'a\nb"'),
        (r"A='a\\b\'$X'", r"a\\b'$X"),
        ("A=a #b", "a"),
        ("A=a\t#b", "a\t#b"),
        ("A= #b", "#b"),
        ('B=1\n\nA="IN://:1,\nOUT://:2,\nkey: value"', "IN://:1,\nOUT://:2,\nkey: value"),
    ],
)
def test_a_line_of_an_env_file(line, expected):
    assert parse_env(f"{line}\n", "f", {"X": "x"})["A"].value == expected


def test_an_env_file_sees_earlier_files_and_the_services_own_variables():
    text = service("env_file: [a, b]", "environment: {E: own}")
    files = {"c.yaml": text, "a": "A=1\nE=file\n", "b": "B=$A $E\n"}
    assert environment(files) == {"A": "1", "B": "1 own", "E": "own"}


def test_a_raw_env_file():
    files = {"c.yaml": service("env_file: [{path: a, format: raw}]")}
    files["a"] = 'A="$X" # c\n  B=${ \n#C=1\nX\nY\n'
    assert environment(files, X="x") == {"A": '"$X" # c', "B": "${ ", "X": "x"}


def test_an_env_file_that_is_named_again_keeps_its_position():
    files = {"c.yaml": service("env_file: [a, b]"), "c2.yaml": service("env_file: [a]")}
    assert environment(files | {"a": "A=a", "b": "A=b"}) == {"A": "b"}


def test_no_is_a_boolean():
    assert environment({"c.yaml": service("env_file: [{path: a, required: no}]")}) == {}


def test_reset_removes_a_variable_and_does_not_pass_it_through():
    files = {
        "c.yaml": service("env_file: a", "environment: {A: 2, B: 3, C: !reset x}"),
        "c2.yaml": service("environment: {A: !reset null, B: !reset null}"),
        "a": "A=1\n",
    }
    assert environment(files, B="shell") == {"A": "1"}


def test_reset_takes_a_service_off_a_network(tmp_path):
    text = compose({"a": None, "b": None}, k=kafka(networks=["a", "b"]))
    override = "services: {k: {networks: {a: !reset null}}}"
    write(tmp_path, {"compose.yaml": text, "compose.override.yaml": override})
    assert list(read_file(tmp_path, environ={}).services["k"].networks) == ["b"]


def test_variables_are_filled_in_before_an_entry_is_split():
    files = {"c.yaml": service("environment: ['${E}', 'B=$$X']")}
    assert environment(files, E="A=$b") == {"A": "$b", "B": "$X"}
    app = APP | {"extra_hosts": ["${H:-a:10.0.0.1}", "${N:-b}:10.0.0.2"]}
    hosts = read_text(compose(kafka=kafka(), app=app)).services["app"].extra_hosts
    assert hosts == {"a": ("10.0.0.1",), "b": ("10.0.0.2",)}


def test_extra_hosts_add_up(tmp_path):
    app = APP | {"extra_hosts": ["a:10.0.0.1", "b=10.0.0.1,[::1]", "c:10.0.0.1", "c:10.0.0.3"]}
    override = compose(app={"extra_hosts": {"a": "10.0.0.2", "c": "10.0.0.3"}})
    write(tmp_path, {"compose.yaml": compose(k=kafka(), app=app), "compose.override.yml": override})
    assert read_file(tmp_path, environ={}).services["app"].extra_hosts == {
        "a": ("10.0.0.1", "10.0.0.2"),
        "b": ("10.0.0.1", "::1"),
        "c": ("10.0.0.1", "10.0.0.3"),
    }
    assert outcome(compose(kafka=kafka(), app=app), "app", "c:9092") == "cannot-tell"


def test_paths_in_an_override_file_start_from_the_first_file():
    override = service("env_file: a", "extends: {file: b.yaml, service: k}")
    files = {"c.yaml": service(), "sub/c.yaml": "include: [i.yaml]\n" + override}
    for folder, value in (("", "top"), ("sub/", "sub")):
        files[f"{folder}a"] = f"A={value}"
        files[f"{folder}b.yaml"] = service(f"environment: {{B: {value}}}")
        files[f"{folder}i.yaml"] = service(name=value)
    assert environment(files) == {"A": "top", "B": "top"}
    assert set(project(files).services) == {"k", "top"}


def test_a_path_may_start_at_home():
    files = {"c.yaml": service("env_file: ~/a"), "/home/me/a": "A=1"}
    assert environment(files, HOME="/home/me") == {"A": "1"}


def test_an_include_with_a_project_directory():
    files = {
        "c.yaml": "include: [{path: s/i.yaml, project_directory: d}]",
        "s/i.yaml": "name: inner\n" + service("env_file: a", "environment: {B: $H}"),
    }
    files |= {"d/.env": "H=d", "s/.env": "H=s", "d/a": "A=d", "s/a": "A=s"}
    assert environment(files) == {"A": "d", "B": "d"}
    assert project(files).top.field("name") == ""


def test_an_include_with_several_env_files():
    files = {
        "c.yaml": "include: [{path: i.yaml, env_file: [a, b]}]",
        "i.yaml": service("environment: {A: $H$G}"),
    }
    assert environment(files | {"a": "H=a\nG=g", "b": "H=b"}) == {"A": "bg"}


def test_an_included_service_keeps_its_variables_when_it_is_overridden():
    files = {
        "c.yaml": "include: [s/i.yaml]",
        "c2.yaml": service("environment: {B: '${H:-none}'}"),
        "s/i.yaml": service("environment: {A: $H, G: }"),
        "s/.env": "H=h\nG=g",
    }
    assert environment(files) == {"A": "h", "G": "g", "B": "none"}


@pytest.mark.parametrize(
    ("environ", "expected"),
    [
        ({}, "d g"),
        ({"COMPOSE_ENV_FILES": "a"}, "a none"),
        ({"COMPOSE_DISABLE_ENV_FILE": "1"}, "none none"),
    ],
)
def test_variables_that_replace_the_dotenv_file(environ, expected):
    files = {"c.yaml": service("environment: {A: '${H-none} ${G-none}'}")}
    assert environment(files | {".env": "H=d\nG=g", "a": "H=a"}, **environ) == {"A": expected}


def test_the_last_config_for_a_target_wins():
    mounts = [{"source": s, "target": "/mnt/shared/config/server.properties"} for s in "ab"]
    text = compose(k={"image": "apache/kafka:4.1.0", "configs": mounts})
    text += "configs: {a: {content: node.id=1}, b: {content: node.id=2}}\n"
    assert read_text(text).services["k"].broker.settings["node.id"].value == "2"


def test_spaces_in_compose_profiles():
    text = compose(kafka=kafka(), app=APP | {"profiles": ["b"]})
    assert read_text(text, environ={"COMPOSE_PROFILES": "a, b"}).services["app"].active


@pytest.mark.parametrize(
    ("present", "given", "expected"),
    [
        ("docker-compose.yaml docker-compose.yml", "", "docker-compose.yml"),
        (
            "compose.yaml compose.override.yaml compose.override.yml",
            "",
            "compose.yaml compose.override.yml",
        ),
        ("compose.yml docker-compose.override.yml", "", "compose.yml docker-compose.override.yml"),
        (
            "compose.yaml compose.override.yaml docker-compose.yml",
            "docker-compose.yml",
            "docker-compose.yml",
        ),
    ],
)
def test_which_files_are_picked_up(tmp_path, present, given, expected):
    write(tmp_path, dict.fromkeys(present.split(), compose(kafka=kafka())))
    names = read_file(tmp_path / given, environ={}).inputs.names
    assert names == tuple(str(tmp_path / name) for name in expected.split())


def test_compose_file_names_a_folders_files(tmp_path):
    write(tmp_path, dict.fromkeys(["compose.yaml", "a.yaml", "b.yaml"], compose(kafka=kafka())))
    write(tmp_path, {".env": "COMPOSE_FILE=a.yaml:b.yaml"})

    def names(path, **environ):
        return [name.rpartition("/")[2] for name in read_file(path, environ=environ).inputs.names]

    assert names(tmp_path) == ["a.yaml", "b.yaml"]
    assert names(tmp_path, COMPOSE_FILE="b.yaml") == ["b.yaml"]
    assert names(tmp_path / "compose.yaml") == ["compose.yaml"]
