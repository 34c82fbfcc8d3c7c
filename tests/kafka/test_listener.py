import pytest
from hypothesis import given
from hypothesis import strategies as st

from listenerlab.kafka.listener import parse_listener, parse_listeners
from listenerlab.trace import Address
from listenerlab.trace.unknown import unset

NAMES = st.from_regex(r"[A-Za-z][A-Za-z0-9_-]{0,9}", fullmatch=True)
HOSTS = st.from_regex(r"[a-z0-9._-]{0,12}", fullmatch=True) | st.ip_addresses().map(str)
ADDRESSES = st.builds(Address, HOSTS, st.integers(0, 65535))


@given(st.lists(st.tuples(NAMES, ADDRESSES), min_size=1, max_size=4))
def test_a_list_is_read_back_as_it_is_written(entries):
    value = " , ".join(f"{name}://{address}" for name, address in entries)
    parsed = [(each.name, each.address) for each in parse_listeners(value)]
    assert parsed == [(name.upper(), address) for name, address in entries]


@given(NAMES, ADDRESSES, ADDRESSES)
def test_moving_an_entry_keeps_its_name_as_written(name, old, new):
    assert parse_listener(f"{name}://{old}").moved(new.host, new.port) == f"{name}://{new}"


@pytest.mark.parametrize(
    "entry", ["", "kafka:9092", "://kafka:9092", "A://kafka", "A://kafka:", "A://a b:1", "A:/k:1"]
)
def test_what_kafka_cannot_parse(entry):
    assert parse_listener(entry) is None


def test_the_known_part_of_an_entry_is_kept():
    host, port = parse_listeners(f"A://{unset('IP')}:9092,B://kafka:1{unset('PORT')}")
    assert (host.port, host.address.unknown.name) == (9092, "IP")
    assert (port.host, port.port, port.unknown_port.name) == ("kafka", None, "PORT")
