"""Keeps the import paths of earlier releases working. Nothing in the package itself uses them.

`from listenerlab.model.trace import Step` gives the very class that `listenerlab.trace` has.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# For each module that has gone: where its names are now. `old=new` is a name that has changed.
MOVED: dict[str, dict[str, str]] = {
    "model": {},
    "model.address": {"trace": "Address"},
    "model.bootstrap": {"kafka.bootstrap": "DEFAULT_PORT parse_bootstrap"},
    "model.changes": {"fixes.changes": "Add Append Change Plan Remove Replace"},
    "model.config": {
        "catalogue.text": "shown",
        "kafka.config": "Config",
        "kafka.keys": "ADVERTISED CONTROLLER_NAMES INTER_BROKER INTER_PROTOCOL LEGACY LISTENERS "
        "MAP OFFSETS_FACTOR QUORUM_SERVERS ROLES VOTERS ZOOKEEPER",
        "kafka.listener": "Listener PROTOCOLS",
        "trace.address": "ip_version",
    },
    "model.deployment": {
        "deployment": "Deployment Inputs Service",
        "kafka.broker": "Broker Setting Version",
        "networks.layout": "Attachment Port Subnet",
        "trace": "Origin",
        "trace.unknown": "computed unset",
    },
    "model.metadata": {"trace": "AdvertisedBroker Metadata Partition Topic"},
    "model.nodes": {"kafka.broker": "LAST_WITH_ZOOKEEPER NEWEST"},
    "model.predict": {"prediction.predict": "predict"},
    "model.report": {
        "catalogue.problem": "Severity",
        "check.report": "Access ClientStatus Finding NodeStatus Report",
        "fixes.fix": "Fix",
    },
    "model.rules": {
        "catalogue.problem": "Rule",
        "catalogue.rules": "CONNECTIONS RULES START_UP VALIDATION WARNINGS",
    },
    "model.startup": {"prediction.world": "World"},
    "model.survey": {"prediction.survey": "survey"},
    "model.topology": {"trace": "HOST=HOST_MACHINE Machine"},
    "model.trace": {"trace": "Connection Outcome Stage Step Trace"},
    "model.validation": {"kafka.validation": "validate"},
    "probe.codec": {"kafka.codec": "Array Decoder Encoder Field Kind Struct"},
    "probe.messages": {
        "kafka.messages": "API_VERSIONS Api DESCRIBE_CONFIGS ERRORS METADATA SASL_AUTHENTICATE "
        "SASL_HANDSHAKE error_name"
    },
    "probe.settings": {"kafka.client": "ClientSettings KNOWN_KEYS PASSWORD_MECHANISMS"},
    "probe.settings_file": {"readers.client_file": "gather_settings"},
    "probe.survey": {"probe": "probe"},
    "readers.check": {"check": "check"},
    "workshop.catalogue": {"workshop.cases": "Case FOLDER Requirement cases find"},
}

_PREFIX = "listenerlab."


class _OldPaths:
    """Python asks this about a module that it has not found on disk."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        old = name.removeprefix(_PREFIX)
        if name == old or old not in MOVED:
            return None
        return ModuleSpec(name, self, is_package=not MOVED[old])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary module will do."""

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.removeprefix(_PREFIX)
        for home, names in MOVED[old].items():
            for name in names.split():
                was, _, now = name.partition("=")
                setattr(module, was, getattr(import_module(_PREFIX + home), now or was))
        # `import listenerlab` alone used to bring `listenerlab.model.trace` and its neighbours.
        for child in MOVED:
            if child.startswith(f"{old}."):
                import_module(_PREFIX + child)


def install() -> None:
    sys.meta_path.append(_OldPaths())
