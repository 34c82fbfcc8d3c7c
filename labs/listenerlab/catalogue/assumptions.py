"""What a prediction takes for granted. A report lists the ones that apply."""

DOCKER_ENGINE = "Docker Engine on Linux, with no firewall and no hosts-file entries."
DOCKER_DESKTOP = "Docker Desktop, with no firewall and no hosts-file entries."
EITHER_DOCKER = (
    "Docker Engine on Linux or Docker Desktop, with no firewall and no hosts-file entries."
)
DOCKERS_DIFFER = (
    "Some results differ between Docker Engine and Docker Desktop. What is shown to work does so "
    "on Engine. To choose, pass --docker engine or --docker desktop."
)
GITLAB = "GitLab's Docker executor runs the job, with the runner's default settings."
PLAIN_HOST = "The broker runs directly on the host, with no firewall and no hosts-file entries."
ENV_FILE = "An env file shows no ports or networks, so the broker is taken to run on the host."
ENV_FILE_MISSING = "{file} is missing, so any client that it sets up is not checked."
HOST_ADDRESS = "The host has the address {address}, and remote clients know no other."
LATEST = "{image}:latest is Kafka {major}.{minor}. See --kafka-version."
NO_VERSION = "No version is given, so it is Kafka {major}.{minor}. See --kafka-version."
TAG_UNSET = "{variable} is not set, so the version of {image} is a guess."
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
RETIRED = (
    "{image} is no longer published, so `latest` may be any version. Pin a tag, or see "
    "--kafka-version."
)
MOUNTED_BY = "{project} puts {file} in a container, so that project is checked."
SET_ASIDE = "{origin}: this container is left out, because it is an alternative to {other}."
STOPPED = "Left out, because they are not running: {services}."
SILENCED = "Silenced: {findings}."
FIRST_OF_MATRIX = "Only the first combination of the job's matrix is checked."
INCLUDE_UNREAD = "{origin}: what this includes is not at hand, so it is not read."
