"""Redpanda's flags, variables and redpanda.yaml, put as the Kafka settings that they resemble."""

import re

from listenerlab.catalogue import unknowns, validation
from listenerlab.kafka import keys
from listenerlab.kafka.broker import Broker, Setting
from listenerlab.kafka.listener import has_port, split_entry
from listenerlab.readers.container import Container
from listenerlab.readers.dialects import with_file
from listenerlab.readers.yaml_tree import Tree, as_yaml, parse_yaml
from listenerlab.trace import Origin
from listenerlab.trace.unknown import computed

_SHELL = re.compile(r"(?<!<)\$(?:\([^()]*\)|\{[^{}]*\}|\w+)|`[^`]*`")
_UNNAMED = "DEFAULT"


def read(container: Container) -> Broker | None:
    script = _SHELL.sub(computed("command"), container.script[:50_000])
    if script and not re.search(r"(^|\bredpanda\S{0,20}\s+)start\b", script):
        return None
    file = container.mounted("/etc/redpanda/redpanda.yaml", as_yaml)
    documents = parse_yaml(file.text, file.name) if file and file.text else []
    section = documents[0].get("redpanda") if documents else Tree(None, container.origin)

    def given(flag: str, variable: str, key: str) -> Setting | None:
        pattern = rf"--{flag}[=\s]+[\"']?((?:[^\s,\"']+,\s*(?!-))*[^\s\"']+)"
        if values := re.findall(pattern, script):
            return Setting(",".join(values), container.command_at._replace(name=f"--{flag}"))
        return container.environment.get(variable) or _from_yaml(section.get(key))

    bound = given("kafka-addr", "REDPANDA_KAFKA_ADDRESS", "kafka_api") or Setting("0.0.0.0:9092")
    told = given("advertise-kafka-addr", "REDPANDA_ADVERTISE_KAFKA_ADDRESS", "advertised_kafka_api")
    settings = {keys.LISTENERS: _listeners(bound)}
    problem = doubt = None
    if told:
        settings[keys.ADVERTISED] = _listeners(told)
        if "://0.0.0.0:" in settings[keys.ADVERTISED].value:
            problem = validation.REDPANDA_WILDCARD.format().at(told.origin)
    elif not documents and "://" in bound.value:
        doubt = unknowns.REDPANDA_UNADVERTISED.format().at(bound.origin)
    elif not documents:
        # The file that the image ships advertises this, under no name.
        settings[keys.ADVERTISED] = _listeners(Setting("127.0.0.1:9092"))
    names = [split_entry(e)[0] for each in settings.values() for e in each.value.split(",") if e]
    secure = {
        str(t.get("name").value or _UNNAMED)
        for t in _list(section.get("kafka_api_tls"))
        if t.get("enabled").value == "true"
    }
    for entry in re.findall(r"kafka_api_tls=\[?(\{[^{}]*)", script):  # given with --set
        if re.search(r"enabled\W+true", entry):
            secure |= set(re.findall(r"\bname\W+([\w-]+)", entry) or [_UNNAMED])
    settings[keys.MAP] = Setting(
        ",".join(f"{n}:{'SSL' if n in secure else 'PLAINTEXT'}" for n in names)
    )
    if seeds := given("seeds", "REDPANDA_SEEDS", "seed_servers"):
        settings[keys.SEEDS] = _listeners(seeds, 33145)
    if number := re.search(r"--node-id[=\s]+[\"']?([0-9]+)", script):
        settings["node.id"] = Setting(number[1], container.command_at)
    broker = Broker("redpanda", None, settings, refusal=problem, doubt=doubt)
    if re.search(r"--set[=\s]+[\"']?redpanda\.(advertised_)?kafka_api(?!_tls)", script):
        doubt = unknowns.REDPANDA_SET.format().at(container.command_at)
        return Broker("redpanda", None, settings, doubt=doubt, opaque=True)
    return with_file(broker, file, container.origin)


def _list(tree: Tree) -> list[Tree]:
    return [tree] if isinstance(tree.value, dict) else tree.items


def _from_yaml(tree: Tree) -> Setting | None:
    entries = []
    for item in _list(tree):
        item = item.mapping.get("host", item)
        name, host, port = (item.get(key).value for key in ("name", "address", "port"))
        entries.append(f"{name or _UNNAMED}://{host or ''}:{port or 9092}")
    origin: Origin = tree.origin
    return Setting(",".join(entries), origin) if entries else None


def _listeners(setting: Setting, port: int = 9092) -> Setting:
    entries = (entry.strip() for entry in setting.value.split(",") if entry.strip())
    named = (entry if split_entry(entry)[0] else f"{_UNNAMED}://{entry}" for entry in entries)
    whole = (entry if has_port(entry) else f"{entry}:{port}" for entry in named)
    return setting._replace(value=",".join(whole))
