import datetime
import io

import dpkt
import pytest
from kio.schema.metadata import v4, v12
from kio.serial import entity_writer

from listenerlab import BadInput, Capture


def encoded(*entities):
    buffer = io.BytesIO()
    for entity in entities:
        entity_writer(type(entity))(buffer, entity)
    return len(buffer.getvalue()).to_bytes(4) + buffer.getvalue()


def pcap(request, response):
    """A connection in which the response is split in two, and one half is sent twice."""
    buffer = io.BytesIO()
    writer = dpkt.pcap.Writer(buffer)
    out, back = {"sport": 50000, "dport": 9092}, {"sport": 9092, "dport": 50000, "flags": 16}
    for segment in (
        dpkt.tcp.TCP(**out, flags=dpkt.tcp.TH_SYN),
        dpkt.tcp.TCP(**out, flags=16, seq=1, data=request),
        *[dpkt.tcp.TCP(**back, seq=1, data=response[:20])] * 2,
        dpkt.tcp.TCP(**back, seq=21, data=response[20:]),
    ):
        ip = dpkt.ip.IP(src=b"\x7f\0\0\1", dst=b"\x7f\0\0\1", p=6, data=segment)
        writer.writepkt(dpkt.ethernet.Ethernet(data=ip), 0)
    return buffer.getvalue()


@pytest.mark.parametrize(("version", "schema"), [(4, v4), (12, v12)])
def test_the_marked_bytes_are_the_advertised_addresses(version, schema):
    brokers = tuple(
        schema.response.MetadataResponseBroker(node_id=i, host=host, port=9092 + i, rack=rack)
        for i, (host, rack) in enumerate([("<a>", "rack"), ("b" * 200, None)])
    )
    body = schema.MetadataResponse(
        throttle_time=datetime.timedelta(0), brokers=brokers, cluster_id="c", topics=()
    )
    request = b"\0\0\0\x0a\0\3" + version.to_bytes(2) + b"\0\0\0\7\xff\xff"
    capture = Capture(pcap(request, encoded(body.__header_schema__(correlation_id=7), body)))

    assert repr(capture) == "connection 1 to 127.0.0.1:9092: Metadata"
    found = capture.metadata()
    marked = [found.frame[field.start : field.end] for field in found.fields]
    assert marked == [b"<a>", b"\0\0\x23\x84", b"b" * 200, b"\0\0\x23\x85"]
    assert "<a>" not in found._repr_html_()


def metadata_v0(body):
    request = b"\0\0\0\x0a\0\3\0\0\0\0\0\7\xff\xff"
    return Capture(pcap(request, (4 + len(body)).to_bytes(4) + b"\0\0\0\7" + body)).metadata()


def test_the_first_version_has_no_rack():
    brokers = b"".join(n.to_bytes(4) + b"\0\2k%d" % n + (9092).to_bytes(4) for n in (1, 2))
    assert metadata_v0(b"\0\0\0\2" + brokers + bytes(4)).advertised == ["k1:9092", "k2:9092"]


def test_a_garbled_response_is_refused():
    with pytest.raises(BadInput, match="garbled"):
        metadata_v0(b"\0\0\0\1\0\0\0\1\0\x7fcut short")


def test_something_else_is_refused():
    with pytest.raises(BadInput, match="not a whole capture"):
        Capture(b"hello")
