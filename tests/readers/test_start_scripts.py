"""The shell lines with which a pod works out its settings, held against Bash itself."""

import os
import random
import subprocess

import pytest

from manifests import brokers, headless, read

RUN = "exec /etc/kafka/docker/run"
# Each prints a number, or a part of the name.
PICKS = [
    "${HOSTNAME##*-}",
    "${POD_NAME#kafka-}",
    '${POD_NAME#"kafka-"}',
    "${HOSTNAME%-*}",
    "${HOSTNAME: -1}",
    "${HOSTNAME:6}",
    "${HOSTNAME//[^0-9]/}",
    "${HOSTNAME/kafka-/}",
    "${NOT_SET:-7}",
    "$(echo $HOSTNAME | rev | cut -d- -f1 | rev)",
    "$(echo ${POD_NAME} | cut -d'-' -f 2)",
    "$(hostname | awk -F'-' '{print $NF}')",
    "`hostname -s | awk -F - '{ print $2 }'`",
    "$(hostname | sed 's/.*-//')",
    r"$(hostname | sed -E 's/.*-([0-9]+)$/\1/')",
    r"$(echo $HOSTNAME | sed 's/^.*-\([0-9]*\)$/\1/')",
    "$(echo \"$HOSTNAME\" | grep -o '[0-9]*$')",
    "$(echo $HOSTNAME | grep -Eo '[[:digit:]]+$')",
    "$(hostname | tr -dc '0-9')",
    "$(cut -d- -f2 <<< $HOSTNAME)",
    "$((${HOSTNAME##*-} + 1))",
    "$(( 30090 + ${HOSTNAME##*-} * 2 ))",
    "$(expr ${HOSTNAME##*-} + 100)",
]
FORMS = [
    "export KAFKA_X={}",
    'export KAFKA_X="a{}b"',
    'N={}\nKAFKA_X="$N-${{N}}"; export KAFKA_X',
    "KAFKA_X={}",
    "set -ea\nKAFKA_X={} # why not\n",
    'export A=1 KAFKA_X={} && \\\n  echo "it\'s $KAFKA_X"',
    'N={}; if [ "$N" = 1 ]; then export KAFKA_X=a; elif [ $N == 2 ]; then export KAFKA_X=b\n'
    "else export KAFKA_X=c$N; fi",
    'N={}\ncase "$N" in\n  0|1) export KAFKA_X=low ;;\n  k*)\n export KAFKA_X=word\n ;;\n'
    "  *) export KAFKA_X=$N ;;\nesac",
    "[[ $HOSTNAME =~ -([0-9]+)$ ]] || exit 1\nexport KAFKA_X=${{BASH_REMATCH[1]}}.{}",
    "if [[ $(hostname) =~ (.*)-([0-9]+)$ ]]; then\n export KAFKA_X=${{BASH_REMATCH[2]}}{}\n"
    "else\n exit 1\nfi",
    "export KAFKA_X={}; unset KAFKA_X",
    '[ -z "$KAFKA_X" ] && export KAFKA_X={}',
]


def broker_after(script, ordinal=0):
    command = {"command": ["bash", "-c", script]}
    kafka = brokers(container=command, ordinals={"start": ordinal})
    return read(headless(), kafka).services[f"kafka-{ordinal}"].broker


def in_bash(script, name):
    program = f"hostname() {{ echo {name}; }}\n{{ {script}\n}} > /dev/null; printenv KAFKA_X"
    variables = {"HOSTNAME": name, "POD_NAME": name, "PATH": os.environ["PATH"]}
    done = subprocess.run(["bash", "-c", program], env=variables, capture_output=True, timeout=20)
    assert not done.stderr
    return done.stdout.decode().strip() or None


@pytest.mark.parametrize("pick", PICKS)
def test_a_variable_gets_the_value_that_bash_gives_it(pick):
    chance = random.Random(pick)
    for form in (FORMS[0], *chance.sample(FORMS[1:], 5)):
        ordinal, script = chance.choice((0, 1, 2, 12)), form.format(pick)
        broker = broker_after(f"{script}\n{RUN}", ordinal)
        ours = broker.settings["x"].value if "x" in broker.settings else None
        assert (ours, broker.opaque) == (in_bash(script, f"kafka-{ordinal}"), False), script


@pytest.mark.parametrize(
    "script",
    [
        "export KAFKA_X=$(curl -s http://metadata.test/ip)",
        "export KAFKA_X=$(cat /shared/address)",
        "export KAFKA_X=$FROM_THE_IMAGE",
        "export KAFKA_X=a; if [ -f /data/meta ]; then export KAFKA_X=b; fi",
        "export KAFKA_X=a; if nslookup b; then export KAFKA_X=b; fi",
        "export KAFKA_X=a; nslookup b && export KAFKA_X=b",
        "export KAFKA_X=a; nslookup b || export KAFKA_X=b",
        "export KAFKA_X=a; for n in $(ls); do KAFKA_X=$KAFKA_X$n; done",
        "export KAFKA_X=a; for n in /data/*; do KAFKA_X=$KAFKA_X$n; done",
        "export KAFKA_X=a; until nslookup b; do KAFKA_X=b; done",
        "export KAFKA_X=a; while true; do KAFKA_X=${KAFKA_X}b; nslookup b && break; done",
        "export KAFKA_X=a; for n in 1 2; do nslookup b && continue; KAFKA_X=$n; done",
        "export KAFKA_X=a; while :; do KAFKA_X=${KAFKA_X}b; done",
        "export KAFKA_X=a; function f { KAFKA_X=b; }",
        "export KAFKA_X=a; f(){ KAFKA_X=b; }",
        "export KAFKA_X=a; f() { KAFKA_X=b; }",
        "export KAFKA_X=a; read KAFKA_X < /shared/address",
        "export KAFKA_X=a; (export KAFKA_X=b; true)",
        "export KAFKA_X=$(hostname | sed 's/(a*)*b//;p')",
    ],
)
def test_what_only_a_run_decides_stays_open(script):
    broker = broker_after(f"{script}\n{RUN}")
    assert broker.opaque or broker.settings["x"].value.startswith("<$(")


@pytest.mark.parametrize(
    "script",
    [
        'for n in 0 1 2; do V="${V}$n@kafka-$n,"; done; export KAFKA_X=${V%,}',
        "N=3; V=; for n in $(seq 0 $((N - 1))); do V+=$n; done; export KAFKA_X=$V$n",
        'N=3; V=""\nfor ((i = 0; i < N; i++)); do\n [ -n "$V" ] && V="$V,"\n V=$V$i\ndone\n'
        "export KAFKA_X=$V",
        "i=0; V=; while [ $i -lt 3 ]; do V=$V$i; i=$((i + 1)); done; export KAFKA_X=$V",
        "i=0; V=; until [[ $i -ge 2 ]]\ndo V=$V$i; i=$((i + 1)); done; export KAFKA_X=$V",
        "i=0; while :\ndo V=$V$i; i=$(( $i + 1 )); if [[ $i -gt 2 ]]; then break; else V=$V,; fi\n"
        "done; export KAFKA_X=$V",
        "V=; for a in 1 2 3; do for b in x y; do [ $a = 2 ] && continue; V=$V$a$b; done; done\n"
        "export KAFKA_X=$V",
        'R=a,controller; if [[ $R == *"controller"* && -z $V ]]; then export KAFKA_X=y; fi',
        'if [[ $HOSTNAME == no || ! -n "$V" ]]; then export KAFKA_X=y; fi',
        'if [[ $KAFKA_CFG_NONE == "" ]]; then export KAFKA_X=y; else export KAFKA_X=n; fi',
        "if [ -f /no/meta.properties ]; then export KAFKA_X=old; else export KAFKA_X=new; fi",
        "export KAFKA_X=$(echo '[7 8 9]' | tr -d '[]' | cut -d ' ' -f $((${HOSTNAME##*-} + 1)))",
        "{ export KAFKA_X=in; true; }",
    ],
)
def test_loops_and_tests_end_as_in_bash(script):
    broker = broker_after(f"{script}\n{RUN}", 1)
    assert (broker.settings["x"].value, broker.opaque) == (in_bash(script, "kafka-1"), False)


START = "exec kafka-server-start.sh $F"


@pytest.mark.parametrize(
    "script",
    [
        'echo a=1 > $F; echo "node.id=${HOSTNAME##*-}" >>"$F"',
        "cat > $F <<EOF\n# It's ours.\na=$HOSTNAME\nb=$((1 + 2))\nEOF",
        "cat <<'END' > $F\na=$HOSTNAME\nEND\ncat <<-END >> $F\nb=$HOSTNAME\nEND",
        'echo a=1 > $F\n{\n  # two more\n  echo "b=$HOSTNAME"\n  echo c=3\n} >> "$F"',
        'echo a=ID.ID > $F; sed -i "s/ID/$HOSTNAME/g" $F; sed -i -e "s|^a=|b=|" $F; chmod 600 $F',
        'echo a=x > $D/b.properties; sed -E "s#^a=.*#a=://$HOSTNAME#" $D/b.properties > $F',
        "echo a=1 > $D/b.properties; cp $D/b.properties $F; echo a=2 >> $D/b.properties",
    ],
)
def test_a_written_file_holds_what_bash_writes(script, tmp_path):
    script = f"D={tmp_path}; F=$D/server.properties\n{script}"
    broker = broker_after(f"{script}\n{START}", 1)
    in_bash(script, "kafka-1")
    lines = (tmp_path / "server.properties").read_text().splitlines()
    expected = dict(each.split("=") for each in lines if "=" in each)
    assert {key: each.value for key, each in broker.settings.items()} == expected
    assert not broker.opaque
    assert {each.origin.file for each in broker.settings.values()} == {"kafka.yaml"}


@pytest.mark.parametrize(
    "line",
    [
        "if nslookup b; then echo b=1 >> $F; fi",
        "env | grep KAFKA >> $F",
        "{ echo b=1; env; } >> $F",
        "for n in $(ls); do echo $n=1; done >> $F",
        "sed -i /a/d $F",
        "cd /tmp; echo b=1 >> server.properties",
        "python3 adjust.py $F",
        "cp /opt/inside/the/image.properties $F",
    ],
)
def test_a_file_that_only_a_run_decides_stays_open(line):
    assert broker_after(f"F=/tmp/server.properties; echo a=1 > $F\n{line}\n{START}").opaque


@pytest.mark.parametrize(
    ("more", "expected"),
    [("", "2"), ("chmod 600 /out/*", "2"), ("perl -pi -e s/2/3/ /out/*", None)],
)
def test_a_file_that_an_init_container_writes(more, expected):
    script = f"echo node.id=$((${{HOSTNAME##*-}} + 2)) > /out/server.properties\n{more}"
    init = {"name": "first", "image": "busybox", "command": ["sh", "-c", script]}
    init["volumeMounts"] = [{"name": "shared", "mountPath": "/out"}]
    container = {
        "command": ["kafka-server-start.sh", "/in/server.properties"],
        "volumeMounts": [{"name": "shared", "mountPath": "/in"}],
    }
    kafka = brokers(container=container, pod={"initContainers": [init]})
    broker = read(headless(), kafka).services["kafka-0"].broker
    assert (None if broker.opaque else broker.settings["node.id"].value) == expected


def test_a_file_that_the_images_own_script_may_replace_stays_open():
    assert broker_after(f"echo a=1 > /opt/kafka/config/server.properties\n{RUN}").opaque


def test_a_chain_of_ordinary_commands_is_taken_to_succeed():
    broker = broker_after(f"rm -rf /data/lost+found && export KAFKA_X=${{HOSTNAME##*-}} && {RUN}")
    assert broker.settings["x"].value == "0"


def test_an_override_is_filled_in():
    script = (
        "exec kafka-server-start.sh /opt/kafka/config/server.properties "
        "--override node.id=$((${HOSTNAME##*-} + 1)) "
        '--override "advertised.listeners=PLAINTEXT://$(hostname -f):9092"'
    )
    settings = broker_after(script).settings
    assert settings["node.id"].value == "1"
    assert settings["advertised.listeners"].value == (
        "PLAINTEXT://kafka-0.brokers.data.svc.cluster.local:9092"
    )
