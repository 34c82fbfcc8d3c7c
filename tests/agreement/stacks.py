"""Seeded Compose files. A start is costly, so each has many listeners, drawn independently."""

import random

LISTENERS = 7
MODES = ("kraft", "kraft-pair", "zookeeper", "kraft-3.9", "zookeeper-pair")
JAAS = 'org.apache.kafka.common.security.plain.PlainLoginModule required user_a="b";'
IDLE = {"image": "listenerlab", "command": "sleep infinity"}
ZOOKEEPER = {
    "image": "listenerlab:kafka-3.9.2",
    "command": [
        "sh",
        "-c",
        "printf 'dataDir=/tmp/z\\nclientPort=2181\\nadmin.enableServer=false' > /z.cfg; "
        "exec zookeeper-server-start.sh /z.cfg",
    ],
}


def generate(seed):
    rng, mode = random.Random(seed), MODES[seed % len(MODES)]
    brokers = ["k1", "k2"] if mode.endswith("pair") else ["k1"]
    services = {name: _broker(mode, int(name[1]), len(brokers)) for name in brokers}
    services["k1"].update(rng.choice([{}, {"hostname": "first"}, {"container_name": "agree-k1"}]))
    if rng.random() < 0.3:
        services["k1"]["networks"][rng.choice(["annex", "wing"])] = {}
    routes = []
    for number in range(1, LISTENERS + 1):
        routes += _listener(rng, number, {name: services[name] for name in brokers})
    for broker in services.values():
        broker["environment"] = {
            f"KAFKA_{key}": ",".join(value) if isinstance(value, list) else str(value)
            for key, value in broker["environment"].items()
        }
    if mode.startswith("zookeeper"):
        services["zk"] = ZOOKEEPER | {"networks": ["front"]}
    gateway = {"extra_hosts": ["host.docker.internal:host-gateway"]}
    services["app"] = IDLE | {"networks": ["front"]} | rng.choice([{}, gateway])
    services["far"] = IDLE | {"networks": ["back"]} | gateway
    services["gate"] = IDLE | {
        "command": f"forward {' '.join(routes)}",
        "networks": {"front": {}, "back": {"aliases": ["gate.test"]}},
    }
    networks = {name: {} for service in services.values() for name in service["networks"]}
    networks["front"] = {"ipam": {"config": [{"subnet": "10.204.0.0/24"}]}}
    services["beside"] = IDLE | {"network_mode": rng.choice(["service:k1", "service:app", "host"])}
    return {"services": services, "networks": networks}


def _broker(mode, number, count):
    name = f"k{number}"
    settings = {
        "BROKER_ID" if mode.startswith("zookeeper") else "NODE_ID": number,
        "LISTENERS": ["PEER://:9000"],
        "ADVERTISED_LISTENERS": [f"PEER://{name}:9000"],
        "LISTENER_SECURITY_PROTOCOL_MAP": ["PEER:PLAINTEXT"],
        "INTER_BROKER_LISTENER_NAME": "PEER",
        "NUM_PARTITIONS": count,
        "NUM_NETWORK_THREADS": 1,
        "SASL_ENABLED_MECHANISMS": "PLAIN",
    }
    service = {
        "image": "apache/kafka:3.9.2" if mode == "kraft-3.9" else "apache/kafka:4.4.0",
        "networks": {
            "front": {"aliases": [f"{name}.test"], "ipv4_address": f"10.204.0.10{number}"}
        },
        "ports": [],
        "environment": settings,
    }
    if mode.startswith("zookeeper"):
        # A broker that looks ZooKeeper's name up too early remembers for a while that it failed.
        settings |= {"ZOOKEEPER_CONNECT": "zk:2181", "ZOOKEEPER_CONNECTION_TIMEOUT_MS": 60000}
        service["depends_on"] = ["zk"]
        return service | {"image": "listenerlab:kafka-3.9.2", "command": "kafka-run-with-zookeeper"}
    settings["PROCESS_ROLES"] = "broker,controller" if number == 1 else "broker"
    settings["CONTROLLER_QUORUM_VOTERS"] = "1@k1:9093"
    settings["CONTROLLER_LISTENER_NAMES"] = "CONTROLLER"
    settings["LISTENER_SECURITY_PROTOCOL_MAP"].append("CONTROLLER:PLAINTEXT")
    if number == 1:
        settings["LISTENERS"].append("CONTROLLER://:9093")
    return service


def _listener(rng, number, brokers):
    """Adds one to every broker, and returns the gateway's routes to it."""
    name, port = f"L{number}", 9100 + number
    protocol = rng.choice(["PLAINTEXT"] * 9 + ["SASL_PLAINTEXT"])
    bind = rng.choice(["", "", "", "0.0.0.0", "0.0.0.0", "{}", "{}.test", "localhost"])
    host, side = rng.choice(
        [
            *((host, "inside") for host in ("{}", "{}", "{}.test", "", "10.204.0.10#", "k1")),
            *((host, "outside") for host in ("localhost", "localhost", "127.0.0.1")),
            ("host.docker.internal", "gateway"),
            ("gate.test", "outside"),
            ("nowhere.invalid", "inside"),
        ]
    )
    address = "${HOST_GATEWAY}" if side == "gateway" else "127.0.0.1"
    publish = rng.random() < (0.4 if side == "inside" else 0.85)
    slip = rng.choice([None] * 8 + ["bound", "first", "other", "controller", "silent", "absent"])
    routes = []
    for index, (broker, service) in enumerate(brokers.items(), 1):
        settings, outer = service["environment"], port + 10000 * index
        if slip == "absent" and index == 2:
            continue
        told = {"bound": port, "first": port + 10000, "other": 9000, "controller": 9093}
        told = told.get(slip, port if side == "inside" else outer)
        shown = host.format(broker).replace("#", str(index))
        # ZooKeeper would turn the second broker away, and there would be nothing else to see.
        twin = (
            index == 2
            and f"{name}://{shown}:{told}" in brokers["k1"]["environment"]["ADVERTISED_LISTENERS"]
        )
        told += twin and bool(shown) and "ZOOKEEPER_CONNECT" in settings
        settings["LISTENERS"].append(f"{name}://{bind.format(broker)}:{port}")
        settings["LISTENER_SECURITY_PROTOCOL_MAP"].append(f"{name}:{protocol}")
        if slip != "silent":
            settings["ADVERTISED_LISTENERS"].append(f"{name}://{shown}:{told}")
        if protocol != "PLAINTEXT":
            settings[f"LISTENER_NAME_{name}_PLAIN_SASL_JAAS_CONFIG"] = JAAS
        if publish:
            service["ports"].append(f"{address}:{outer}:{port}")
        routes.append(f"{outer}={broker}:{port}")
    return routes
