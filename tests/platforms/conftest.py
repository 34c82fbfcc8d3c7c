"""The engines that readers have, each on a machine of its own. See tests/readers_machine.py."""

import pytest

from listenerlab.stack import engine
from readers_machine import machine as new_machine


@pytest.fixture(scope="module")
def machine():
    if not engine.require().is_private:
        pytest.skip("these stand up a reader's engine, and this run is on one already")
    with new_machine() as made:
        yield made
        assert made.refused_by_the_proxy() == []
