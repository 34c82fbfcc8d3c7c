"""Every rule that `check` can cite, by name. The book's reference page prints these tables."""

from types import ModuleType

from listenerlab.catalogue import connections, start_up, unknowns, validation, warnings
from listenerlab.catalogue.problem import Rule


def _rules(module: ModuleType) -> dict[str, Rule]:
    return {each.name: each for each in vars(module).values() if isinstance(each, Rule)}


VALIDATION = _rules(validation)
START_UP = _rules(start_up)
CONNECTIONS = _rules(connections)
WARNINGS = _rules(warnings)
OPEN = _rules(unknowns)
RULES = VALIDATION | START_UP | CONNECTIONS | WARNINGS | OPEN
