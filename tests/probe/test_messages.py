"""The probe's tables and codec, against kio, which is generated from Kafka's own definitions."""

import random
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from datetime import timedelta
from math import inf
from types import NoneType, UnionType
from typing import get_args, get_origin
from uuid import UUID

import pytest
from kio.schema.errors import ErrorCode

from listenerlab.kafka import messages
from listenerlab.kafka.codec import Decoder, Encoder
from listenerlab.kafka.messages import METADATA
from probe.peers import encode, kio_schema, metadata_response

APIS = [api for api in vars(messages).values() if isinstance(api, messages.Api)]
every_version = pytest.mark.parametrize(
    ("api", "version"),
    [pytest.param(api, v, id=f"{api.name}-{v}") for api in APIS for v in api.versions],
)


def any_value(chance, kafka_type):
    if kafka_type.startswith("int"):
        bits = int(kafka_type.removeprefix("int"))
        return chance.getrandbits(bits) - 2 ** (bits - 1)
    size = chance.choice([0, 1, 5, 126, 127, 128, 300])  # A compact length grows at 127.
    return {
        "bool": chance.random() < 0.5,
        "bytes": chance.randbytes(size),
        "error_code": chance.choice(list(ErrorCode)),
        "string": chance.choice(["a" * size, "".join(chance.choices("aé☃\0", k=size))]),
        "uuid": UUID(int=chance.getrandbits(128)),
    }.get(kafka_type, timedelta(seconds=size))


def any_entity(chance, kind):
    values = {}
    for field in fields(kind):
        optional = isinstance(field.type, UnionType) and NoneType in get_args(field.type)
        declared = get_args(field.type)[0] if optional else field.type
        kafka_type = field.metadata.get("kafka_type")
        if get_origin(declared) is tuple:
            values[field.name] = tuple(
                any_value(chance, kafka_type)
                if kafka_type
                else any_entity(chance, get_args(declared)[0])
                for _ in range(chance.randrange(3))
            )
        else:
            null = optional and kafka_type == "string" and chance.random() < 0.3
            values[field.name] = None if null else any_value(chance, kafka_type)
    return kind(**values)


def plain(value):
    """kio's entity or ours, as dicts, numbers and bytes. kio drops the `_ms` from a name."""
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, timedelta):
        return value // timedelta(milliseconds=1)
    if isinstance(value, UUID):
        return value.bytes
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "__dict__") and not isinstance(value, int):
        return {name.removesuffix("_ms"): plain(each) for name, each in vars(value).items()}
    return value


def any_message(chance, api, version, side):
    return any_entity(chance, getattr(kio_schema(api, version, side), api.name + side.title()))


def read(api, version, data, deadline=inf):
    return Decoder(data, version, api.is_flexible(version), deadline).read(api.response)


@every_version
def test_it_reads_what_kio_writes(api, version):
    chance = random.Random(version)
    for _ in range(30):
        response = any_message(chance, api, version, "response")
        assert plain(read(api, version, encode(response))) == plain(response)


@every_version
def test_it_writes_what_kio_writes(api, version):
    chance = random.Random(version)
    for _ in range(30):
        request = any_message(chance, api, version, "request")
        if api is METADATA:
            request = replace(request, topics=chance.choice([None, ()]))
        written = Encoder(version, api.is_flexible(version)).write(api.request, plain(request))
        assert written == encode(request)


@every_version
def test_damage_gives_a_response_or_a_value_error(api, version):
    chance, survivors = random.Random(version), 0
    for _ in range(60):
        response = any_message(chance, api, version, "response")
        data = bytearray(encode(response))
        with pytest.raises(ValueError):
            read(api, version, bytes(data[: chance.randrange(len(data))]))
        at, junk = chance.randrange(len(data)), chance.randbytes(chance.randint(1, 6))
        data[at : at + len(junk)] = junk
        with suppress(ValueError):
            assert plain(read(api, version, bytes(data))).keys() == plain(response).keys()
            survivors += 1
    assert survivors


def test_tagged_fields_are_passed_over():
    response = metadata_response(12, [(1, "kafka0", 9092), (2, "kafka1", 9092)])
    # After the first broker's port and null rack: one tagged field, number 7, of three bytes.
    data = encode(response).replace(b"#\x84\0\0", b"#\x84\0\x01\x07\x03abc", 1)
    assert data != encode(response)
    assert plain(read(METADATA, 12, data)) == plain(response)


def test_errors_have_kafkas_names_or_else_a_number():
    assert messages.ERRORS
    assert messages.ERRORS.items() <= {(int(code), code.name.upper()) for code in ErrorCode}
    assert (messages.error_name(0), messages.error_name(999)) == (None, "error 999")


def test_it_stops_at_the_deadline():
    with pytest.raises(TimeoutError):
        read(METADATA, 12, encode(metadata_response(12, [(1, "kafka0", 9092)])), deadline=0)
