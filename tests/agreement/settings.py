"""Seeded broker settings: a sound configuration, then up to three of the slips that people make."""

import random

LISTENERS, ADVERTISED = "listeners", "advertised.listeners"
MAP, INTER = "listener.security.protocol.map", "inter.broker.listener.name"
NAMES, VOTERS = "controller.listener.names", "controller.quorum.voters"
HOSTS = ["", "", "0.0.0.0", "localhost", "kafka_0", "10.0.0.5", "127.0.0.1", "[::1]", "[::]"]


def generate(seed):
    rng = random.Random(seed)
    settings = _sound(rng)
    for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 2, 3])):
        rng.choice(_SLIPS)(rng, settings)
    return {k: ",".join(v) if isinstance(v, list) else v for k, v in settings.items()}


def _sound(rng):
    roles = rng.choice(["broker,controller"] * 3 + ["broker", "broker", "controller", ""])
    names = rng.sample(["PLAINTEXT", "INTERNAL", "HOST", "b_2", "SSL"], rng.randint(1, 3))
    names = [] if roles == "controller" else names
    controller = ["CONTROLLER"] if roles else []
    bound = [*names, *controller] if "controller" in roles else [*names]
    settings = {
        LISTENERS: [f"{name}://{rng.choice(HOSTS)}:{9092 + n}" for n, name in enumerate(bound)],
        MAP: [f"{name}:{rng.choice(['PLAINTEXT', 'SSL', 'ssl'])}" for name in names + controller],
    }
    if names:
        settings[ADVERTISED] = [f"{name}://kafka:{rng.choice([9092, 19092])}" for name in names]
        settings[INTER] = rng.choice(names)
    if not roles:
        return settings | {"broker.id": "1", "zookeeper.connect": "zookeeper:2181"}
    voters = ["2@b:9093", "3@[::1]:9093"][: rng.randint(roles == "broker", 2)]
    if "controller" in roles:
        voters.append("1@a:9093")
    return settings | {"process.roles": roles, "node.id": "1", NAMES: controller, VOTERS: voters}


def _put(key, *values):
    return lambda rng, settings: settings.update({key: rng.choice(values)})


def _drop(rng, settings):
    settings.pop(rng.choice(sorted(settings)))


def _list(change):
    def slip(rng, settings):
        lists = sorted(key for key, value in settings.items() if isinstance(value, list) and value)
        if lists:
            entries = settings[rng.choice(lists)]
            index = rng.randrange(len(entries))
            entries[index : index + 1] = change(rng, entries[index])

    return slip


def _add(key, *entries):
    def slip(rng, settings):
        if isinstance(settings.setdefault(key, []), list):
            settings[key].append(rng.choice(entries))

    return slip


def _mistype(rng, entry):
    old, new = rng.choice(
        [("://", ":"), ("://", ":/"), (":9", "9"), (":9", ": 9"), ("@", ""), (":", ""), ("9", "x")]
    )
    return [entry.replace(old, new, 1)]


def _bind_another(rng, settings):
    _add(LISTENERS, *(f"MORE://{host}:{port}" for host in HOSTS for port in (9092, 9099)))(
        rng, settings
    )
    _add(MAP, "MORE:PLAINTEXT")(rng, settings)


def _advertise_another(rng, settings):
    _add(ADVERTISED, "MORE://kafka:9099")(rng, settings)
    _add(MAP, "MORE:PLAINTEXT")(rng, settings)


def _sasl(rng, settings):
    if isinstance(settings.get(MAP), list):
        settings[MAP] = [f"{entry.partition(':')[0]}:SASL_PLAINTEXT" for entry in settings[MAP]]
    settings["sasl.enabled.mechanisms"] = rng.choice(["PLAIN", "GSSAPI, PLAIN"])
    settings["sasl.mechanism.inter.broker.protocol"] = rng.choice(["PLAIN", "SCRAM-SHA-256"])


def _dynamic_quorum(rng, settings):
    settings.pop(VOTERS, None)
    settings["controller.quorum.bootstrap.servers"] = [rng.choice(["a:9093", "a", "1@a:9093"])]


_SLIPS = [
    *[_drop] * 5,
    *[_list(lambda rng, entry: [])] * 3,
    *[_list(_mistype)] * 2,
    _list(lambda rng, entry: [entry, entry]),
    _list(lambda rng, entry: [entry, ""]),
    _list(lambda rng, entry: [entry.lower()]),
    _list(lambda rng, entry: [rng.choice([f" {entry} ", f'"{entry}"', f"{entry}/"])]),
    _list(lambda rng, entry: [entry.replace("kafka:", "0.0.0.0:")]),
    _put("process.roles", "broker", "controller", "controller, broker", "Broker", "broker,broker"),
    _put("node.id", "2", "7", "one", "-1"),
    _put("broker.id", "1", "2", "1001"),
    _put(INTER, "CONTROLLER", "CONTROLLER", "OTHER", "internal"),
    _put("security.inter.broker.protocol", "PLAINTEXT", "SSL", "TLS"),
    _put(NAMES, ["CONTROLLER"], ["CONTROLLER", "HOST"], ["PLAINTEXT"], ["RAFT"]),
    _add(LISTENERS, "CONTROLLER://:9099", "HOST://:9099", "://:9099"),
    _add(ADVERTISED, "CONTROLLER://a:9093", "CONTROLLER://0.0.0.0:9093", "HOST://a:1"),
    _add(MAP, "MORE:TLS", "MORE", "MORE : SSL"),
    _bind_another,
    _advertise_another,
    _sasl,
    _dynamic_quorum,
]
