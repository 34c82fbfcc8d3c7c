"""Predictions against generated stacks: `python -m agreement.run FIRST_SEED COUNT`, in tests/."""

import sys
import tempfile
from pathlib import Path

import pytest
import yaml

from agreement import stacks
from agreement.comparison import Tally, compare, world_of
from listenerlab import BrokerWontStart, Stack
from listenerlab.catalogue.rules import RULES


def observe(seed, folder, tally):
    path = Path(folder, "agreement.yaml")
    path.write_text(yaml.safe_dump(stacks.generate(seed)))
    world = world_of(path)
    if refusals := [node.refusal for node in world.nodes.values() if node.refusal]:
        # Now and then two ZooKeeper-mode brokers are dealt one address.
        with pytest.raises(BrokerWontStart) as refused, Stack(path):
            pass
        tally.outcomes["broker-wont-start"] += 1
        if not any(
            words in refused.value.reason for r in refusals for words in RULES[r.rule].words
        ):
            tally.wrong.append((seed, refusals, refused.value.reason))
        return
    with Stack(path) as stack:
        # A partition on each broker, or nothing would show that one is missing from the metadata.
        stack.wait_until(
            "every broker",
            lambda: len(stack.probe("app", "k1:9000").advertised) == len(world.nodes),
        )
        assert stack.round_trip("app", "k1:9000", topic="agreement").ok
        compare(stack, world, tally)


def main(first=0, count=100):
    tally = Tally()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first, first + count):
            known = len(tally.wrong)
            observe(seed, folder, tally)
            print(*tally.wrong[known:], f"Up to seed {seed}: {tally}", sep="\n", flush=True)
    started = count - tally.outcomes["broker-wont-start"]
    print(f"{started} stacks started, with {started * stacks.LISTENERS} listener configurations.")
    return bool(tally.wrong)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
