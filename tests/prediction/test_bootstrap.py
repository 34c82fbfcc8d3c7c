import pytest
from hypothesis import given
from hypothesis import strategies as st

from listenerlab import BadInput
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.trace import Address

hosts = st.from_regex(r"[a-z][a-z0-9._-]{0,20}", fullmatch=True) | st.ip_addresses().map(str)
addresses = st.lists(st.builds(Address, hosts, st.integers(1, 65535)), min_size=1, unique=True)


@given(addresses, st.sampled_from([",", ", ", " , "]), st.sampled_from(["", "SASL_SSL://"]))
def test_addresses_are_read_back_however_they_are_joined(addresses, comma, scheme):
    assert parse_bootstrap(comma.join(f"{scheme}{a}" for a in addresses)) == tuple(addresses)


@pytest.mark.parametrize(
    ("typed", "host"), [("kafka0", "kafka0"), ("::1", "::1"), ("[::1]", "::1")]
)
def test_the_port_may_be_left_out(typed, host):
    assert parse_bootstrap(typed) == (Address(host, 9092),)


@pytest.mark.parametrize("typed", ["", "9092", ":9092", "a:0", "a:b", "[x]:1", "me:secret@a:1"])
def test_anything_else_gets_an_example_and_no_secret_is_echoed(typed):
    with pytest.raises(BadInput, match="Write HOST:PORT") as raised:
        parse_bootstrap(typed)
    assert "secret" not in str(raised.value)
