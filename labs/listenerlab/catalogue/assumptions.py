"""What a prediction takes for granted. A report lists the ones that apply."""

DOCKER_ENGINE = (
    "Docker Engine on Linux, with no firewall and no hosts-file entries. Docker Desktop differs: "
    "it defines host.docker.internal, its host cannot dial a container's IP address, and "
    "network_mode: host means its virtual machine unless host networking is enabled."
)
PLAIN_HOST = "The broker runs directly on the host, with no firewall and no hosts-file entries."
ENV_FILE = "An env file shows no ports or networks, so the broker is taken to run on the host."
HOST_ADDRESS = "The host has the address {address}, and remote clients know no other."
LATEST = "{image}:latest is Kafka {major}.{minor}. See --kafka-version."
NO_VERSION = "No version is given, so it is Kafka {major}.{minor}. See --kafka-version."
PROFILE_ON = "Profile {profile} is on, since no broker runs without one."
PROFILE_OFF = "Left out, unless you pass --profile: {services}."
OUTSIDE_THE_FILE = (
    "Controllers or ZooKeeper outside the file are up. Brokers outside it are not checked."
)
CREDENTIALS = "Certificates and credentials are in order. `listenerlab doctor` checks them."
PROTOCOL = (
    "The table of where to bootstrap is for a client that speaks {protocol}. The findings are "
    "about the file, whatever that client speaks."
)
SEARCH_STOPPED = "The search for fixes stopped early. Apply those above and check again."
