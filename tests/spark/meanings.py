"""What a JSON value means in a column, by Python's own parsers. It shares no code with Spark's."""

import base64
import json
import math
import re
import struct
from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECONDS = {"s": "1e6", "ms": "1e3", "us": "1", "ns": "1e-3"}
EXACT = Context(prec=2000)


class Number(str):
    """A JSON number, as it was written."""


class Unfit(Exception):
    pass


def load(text):
    def refuse(word):
        raise ValueError(word)

    return json.loads(text, parse_int=Number, parse_float=Number, parse_constant=refuse)


def meaning(value, kind, unit="s"):
    """The Python value that a column of type `kind` must hold. Raises Unfit if there is none."""
    if value is None:
        return None
    name, _, size = kind.rstrip(")").partition("(")
    try:
        return READERS[name](value, size or unit)
    except (ValueError, TypeError, ArithmeticError) as error:
        raise Unfit from error


def only(value, *kinds):
    if type(value) not in kinds:
        raise TypeError(value)
    return value


def whole(bits):
    def read(value, _):
        number = int(only(value, Number))
        number.to_bytes(bits // 8, signed=True)
        return number

    return read


def floating(code):
    def read(value, _):
        (number,) = struct.unpack(code, struct.pack(code, float(only(value, Number))))
        if not math.isfinite(number) or (number == 0 and Decimal(value) != 0):
            raise ValueError(value)
        return number

    return read


def decimal(value, size):
    precision, scale = map(int, size.split(","))
    if not re.fullmatch(r"[-+0-9.eE]+", only(value, Number, str)):  # Python takes 1_0 and NaN.
        raise ValueError(value)
    return Decimal(value).quantize(Decimal(f"1e-{scale}"), ROUND_HALF_UP, Context(prec=precision))


def moment(text):
    if not re.match(r"\d{4}-\d\d?-\d\d?([T ]\d|$)", only(text, str)):  # Python takes week dates.
        raise ValueError(text)
    padded = re.sub(r"(?<=[-T ])(\d)(?=[-T :]|$)", r"0\1", text)
    return datetime.fromisoformat(re.sub(r" ?(UTC|GMT)$", "Z", padded))


def day(value, _):
    found = moment(value)
    if found.time() != datetime.min.time():
        raise ValueError(value)
    return date(found.year, found.month, found.day)


def instant(value, unit):
    if type(value) is Number:
        count = EXACT.multiply(decimal(value, "30,9"), Decimal(MICROSECONDS[unit]))
        return EPOCH + timedelta(microseconds=math.floor(count))
    found = moment(value)
    return found.replace(tzinfo=found.tzinfo or UTC).astimezone(UTC)


def local(value, _):
    if (found := moment(value)).tzinfo:
        raise ValueError(value)
    return found


def text(value, _):
    if isinstance(value, list | dict):
        return value  # The test parses what was stored.
    return json.dumps(value) if isinstance(value, bool) else str(value)


READERS = {
    "STRING": text,
    "BOOLEAN": lambda value, _: only(value, bool),
    "TINYINT": whole(8),
    "SMALLINT": whole(16),
    "INT": whole(32),
    "BIGINT": whole(64),
    "FLOAT": floating("<f"),
    "DOUBLE": floating("<d"),
    "DECIMAL": decimal,
    "DATE": day,
    "TIMESTAMP": instant,
    "TIMESTAMP_NTZ": local,
    "BINARY": lambda value, _: base64.b64decode(only(value, str), validate=True),
}
