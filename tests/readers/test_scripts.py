"""`docker run` in a shell script."""

import subprocess

import pytest

from listenerlab.check import check
from listenerlab.errors import BadInput
from listenerlab.readers import shell
from listenerlab.readers.files import read_file, read_text
from prediction.projects import APP, as_options, compose, findings, kafka, outcome


def broker(options="--network net", **changes):
    settings = as_options(kafka(**changes))
    return f"docker run -d --name kafka {options} \\\n  {settings} \\\n  apache/kafka:4.1.0\n"


@pytest.mark.parametrize(
    "script",
    [
        'A=1; B="x $A"; show $B "$B" \'$B\' a\\ b "" x${A}y',
        'show "${U:-a b}" ${U:-a b} "${A:=3}" $A "${A:+set}" "${U:+set}x"',
        'L=(-e "a b"); L+=(-p 1); show "${L[@]}" end',
        "for n in 1 2 {4..5} $(seq 7 8); do show k$n $((9090 + n * 2)); done",
        'f() { local p=$2; show "$1" $p "$@"; }; f a b; f "c d" e',
        'show a \\\n  b\\\nc "d\\\ne" `# note` \\\n  "\\$x \\"q\\"" --env="K=$HOME_TOWN x"',
        "cat <<EOF >/dev/null\nshow not this\nEOF\nshow é && show 2 # show 3",
        'A=1; B=2; show "$A $B" "$A,$B" " $A"',
    ],
)
def test_words_are_expanded_as_bash_expands_them(script):
    show = "show() { printf '%s|' \"$@\"; echo; }\n"
    variables = {"HOME_TOWN": "Prague", "PATH": "/usr/bin:/bin"}
    real = subprocess.run(
        ["bash", "-c", show + script], env=variables, capture_output=True, timeout=30
    )
    found = shell.commands(script, variables, shell.in_file("run.sh"))
    ours = ["".join(f"{w.text}|" for w in e.words[1:]) for e in found if e.words[0].text == "show"]
    assert ours == real.stdout.decode().splitlines()


@pytest.mark.parametrize(
    ("brokers", "apps", "bootstrap", "expected"),
    [
        ("--network net", "--net=net", "kafka:29092", "ok"),
        ("--network net", "--network net", "kafka:9092", "advertised-unreachable"),
        ("--network net --network-alias bus", "--network net", "bus:29092", "ok"),
        ("--network net", "--network other", "kafka:29092", "bootstrap-unreachable"),
        ("", "", "kafka:29092", "bootstrap-unreachable"),
        ("", "--link kafka", "kafka:29092", "ok"),
        ("", "--network host", "localhost:9092", "ok"),
        ("", "-it --rm --network container:kafka", "localhost:9092", "ok"),
        ("", "$MORE_OPTIONS --link kafka:bus", "bus:29092", "ok"),
    ],
)
def test_a_container_is_a_place(brokers, apps, bootstrap, expected):
    text = broker(brokers) + f"sudo docker container run --name app {apps} example/app\n"
    assert outcome(text, "service:app", bootstrap, name="run.sh") == expected


def test_a_container_can_join_a_network_later():
    text = broker("") + "docker run -d --name app --network net example/app\n"
    assert outcome(text, "app", "kafka:29092") == "bootstrap-unreachable"
    assert outcome(text + "docker network connect net kafka\n", "app", "kafka:29092") == "ok"


@pytest.mark.parametrize(
    ("line", "service"),
    [
        ("docker run --network net edenhill/kcat:1.7.1 -b kafka:9092 -C -t t", "kcat"),
        ("docker exec -it kafka kafka-topics.sh --bootstrap-server localhost:9999 --list", "kafka"),
        ("kcat -b kafka:29092 -C -t t", "run.sh"),
    ],
)
def test_a_command_is_tried_from_where_it_runs(line, service):
    assert findings(broker() + line, "run.sh") == [("fault", "client-fails", service)]


def test_a_script_that_adds_to_the_hosts_file_can_use_that_name():
    text = (
        broker(listeners="A://:9092", advertised="A://kafka:9092") + "kcat -b kafka:9092 -C -t t\n"
    )
    assert check(read_text(text)).exit_status == 1
    assert (
        check(read_text("echo 127.0.0.1 kafka | sudo tee -a /etc/hosts\n" + text)).exit_status == 0
    )


def test_alternatives_are_not_taken_for_rivals_and_are_named():
    other = broker().replace("--name kafka", "--name second")
    report = check(read_text(f'if [ "$1" ]; then\n{broker()}else\n{other}fi\n'))
    assert report.exit_status == 0
    assert any("an alternative" in each for each in report.assumptions)
    assert ("fault", "port-taken", "second") in findings(broker() + other)


def test_nothing_is_run(tmp_path):
    trap = tmp_path / "ran"
    read_text(f"touch {trap}\nA=$(touch {trap})\n" + broker(f"-h `touch {trap}`"))
    assert not trap.exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("docker run -d `\n  -p 9092:9092 apache/kafka\n", "PowerShell"),
        ('docker run -e "A=1 apache/kafka\n', "not valid shell"),
        ("docker run redis\n", "none of the services is a Kafka broker"),
        ("for a in {1..40}; do " * 4 + "docker run x; " + "done; " * 4, "too much to follow"),
        ("A=xx\n" + "A=$A$A\n" * 40 + "docker run $A\n", "over 100 kB"),
        (broker().replace("--name ", "--name\xa0"), "run.sh:1: this line has a no-break space"),
        ("#!/bin/sh\ndocker\xa0run\xa0app\n", "run.sh:2: this line has a no-break space"),
    ],
    ids=range(7),
)
def test_a_script_that_cannot_be_read_is_refused_with_the_cause(text, words):
    with pytest.raises(BadInput, match=words):
        read_text(text, "run.sh")


ON_THE_HOST = "zookeeper.connect=localhost:2181\noffsets.topic.replication.factor=1\n"


@pytest.mark.parametrize("kind", ["script", "compose"])
@pytest.mark.parametrize(("told", "status"), [("localhost", 1), ("172.17.0.1", 0)])
def test_a_broker_on_the_host_and_a_client_in_a_container(tmp_path, kind, told, status):
    first, second = tmp_path / "server.properties", tmp_path / "clients"
    first.write_text(f"{ON_THE_HOST}advertised.listeners=PLAINTEXT://{told}:9092\n")
    app = APP | {"environment": {"KAFKA_BROKERS": "172.17.0.1:9092"}}
    script = f"docker run --name app {as_options(app)} example/app"
    second.write_text(script if kind == "script" else compose(app=app))
    for files in ((first, second), (second, first)):
        report = check(read_file(*files, environ={}))
        assert (report.exit_status, report.clients[0].service) == (status, "app")


def test_a_script_can_join_the_network_of_a_compose_project(tmp_path):
    (tmp_path / "compose.yaml").write_text("name: shop\n" + compose(kafka=kafka()))
    (tmp_path / "run.sh").write_text(
        "docker run --network shop_default -e KAFKA_BROKERS=kafka:29092 app"
    )
    report = check(read_file(tmp_path / "compose.yaml", tmp_path / "run.sh", environ={}))
    assert [each.outcome for each in report.clients] == ["ok"]


def test_a_script_with_no_container_is_named(tmp_path):
    (tmp_path / "compose.yaml").write_text(compose(kafka=kafka()))
    (tmp_path / "run.sh").write_text("#!/bin/sh\nmake test\n")
    (finding,) = check(read_file(tmp_path / "compose.yaml", tmp_path / "run.sh")).findings
    assert (finding.code, finding.file) == ("unused-input", str(tmp_path / "run.sh"))
