"""Which tokens each of Spark's types takes. A token becomes the value that it means, or null.

Spark's own casts are generous, so most rules first say what the text has to look like.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql import types as T

from listenerlab.errors import BadInput
from listenerlab.spark.tokens import as_json, is_string, once, unquoted

TIME_UNITS = {
    "s": ("seconds", Decimal(1_000_000)),
    "ms": ("milliseconds", Decimal(1000)),
    "us": ("microseconds", Decimal(1)),
    "ns": ("nanoseconds", Decimal("0.001")),
}
"""What a number in a TIMESTAMP column may count: its name, and its length in microseconds."""

# The years 1 to 9999, which are all that Python, SQLite and ISO 8601's four digits can hold.
_FIRST, _LAST = -62_135_596_800_000_000, 253_402_300_799_999_999
_DAY = r"(?!0000)[0-9]{4}-[0-9]{1,2}+-[0-9]{1,2}+"
_CLOCK = r"[0-9]{1,2}+:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]++)?+)?+"
_ZONE = r"(?:Z| ?+(?:UTC|GMT|[+-][0-9]{2}(?::?+[0-9]{2})?+))"
_MIDNIGHT = rf"[T ]00:00(?::00(?:\.0++)?+)?+{_ZONE}?+"
# The limits keep Java from working out a number with a billion digits.
_DECIMAL = r"(?=.{1,1000}+\z)[+-]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][+-]?+[0-9]{1,3}+)?+"
_BASE64 = r"(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?+"
# A variant has a decimal for up to 38 digits with no exponent, and a double for the rest.
_BEYOND_A_VARIANT = (
    r'(?:\A|[:,\[]")-?+'
    r"(?:[0-9.]{39}|[0-9.]{19,}+[eE]|[0-9.]++[eE][+-]?+0*+(?:[3-9]|[0-9]{2})[0-9]{2})"
)


@dataclass(frozen=True)
class Rule:
    """`read` turns a token into a value. `takes` ends the sentence "This field is not ..."."""

    read: Callable[[Column], Column]
    takes: str


def rule(kind: T.DataType, time_unit: str = "s", *, exact: bool = False) -> Rule:
    """The rule for one plain type. With `exact`, it takes no number that it would have to round."""
    name = kind.simpleString().upper()
    match kind:
        case T.StringType():
            return Rule(lambda token: _text(token).cast(kind), "text")
        case T.BooleanType():
            return Rule(_boolean, "true or false")
        case T.IntegralType():
            # A string's token has quotes, so no cast takes it for a number.
            return Rule(lambda token: token.try_cast(kind), f"a whole number that fits {name}")
        case T.FloatType() | T.DoubleType() | T.DecimalType():
            number = _decimal if isinstance(kind, T.DecimalType) else _floating
            unrounded = " without rounding" if exact else ""
            return Rule(
                lambda token: number(token, kind, exact), f"a number that fits {name}{unrounded}"
            )
        case T.DateType():
            return Rule(_spelt(f"{_DAY}(?:{_MIDNIGHT})?+", kind), "a date such as 2024-01-15")
        case T.TimestampType():
            counted, length = TIME_UNITS[time_unit]
            return Rule(
                lambda token: _timestamp(token, length),
                f"a time such as 2024-01-15T12:30:00Z, or {counted} since 1970, "
                "in the years 1 to 9999",
            )
        case T.TimestampNTZType():
            local = _spelt(f"{_DAY}(?:[T ]{_CLOCK})?+", kind)
            return Rule(local, "a time with no zone, such as 2024-01-15T12:30:00")
        case T.TimeType():
            return Rule(_spelt(_CLOCK, kind), "a time of day such as 12:30:00")
        case T.DayTimeIntervalType() | T.YearMonthIntervalType():
            return Rule(_spelt('[^"]++', kind), f"an {name}, written as in SQL")
        case T.BinaryType():
            return Rule(lambda token: F.unbase64(_if_like(_BASE64, token)), "base64")
        case T.VariantType():
            return Rule(_variant, "JSON whose keys differ and whose numbers fit VARIANT")
    raise BadInput(f"The pipeline cannot store a {name}.", "For text, write STRING.")


def _text(token: Column) -> Column:
    return F.when(is_string(token), unquoted(token)).otherwise(as_json(token))


def _boolean(token: Column) -> Column:
    return F.when(token == "true", True).when(token == "false", False)


def _if_like(pattern: str, token: Column) -> Column:
    return F.when(token.rlike(rf'\A"{pattern}"\z'), unquoted(token))


def _spelt(pattern: str, kind: T.DataType) -> Callable[[Column], Column]:
    return lambda token: _if_like(pattern, token).try_cast(kind)


def _decimal(token: Column, kind: T.DataType, exact: bool) -> Column:
    """Producers often put a decimal in a string, to keep it from becoming a double."""
    assert isinstance(kind, T.DecimalType)
    text = F.when(is_string(token), unquoted(token)).otherwise(token)
    value = F.when(text.rlike(rf"\A{_DECIMAL}\z"), text).try_cast(kind)
    if not exact:
        return value
    return F.when(text.rlike(rf"\A[^.eE]*+(?:\.[0-9]{{0,{kind.scale}}}+0*+)?+\z"), value)


def _floating(token: Column, kind: T.DataType, exact: bool) -> Column:
    value = token.try_cast(kind)
    # Above these, neighbouring whole numbers become one.
    gapless = 2.0 ** (24 if isinstance(kind, T.FloatType) else 53)
    vanished = (value == 0) & token.rlike(r"\A[-0.]*+[1-9]")
    return F.when((F.abs(value) < (gapless if exact else float("inf"))) & ~vanished, value)


def _timestamp(token: Column, length: Decimal) -> Column:
    written = _spelt(f"{_DAY}(?:[T ]{_CLOCK}{_ZONE}?+)?+", T.TimestampType())(token)
    counted = F.floor(_decimal(token, T.DecimalType(30, 9), False) * F.lit(length), 0)
    return once(
        F.when(is_string(token), F.unix_micros(written)).otherwise(counted.try_cast("long")),
        lambda micros: F.timestamp_micros(F.when(micros.between(_FIRST, _LAST), micros)),
    )


def _variant(token: Column) -> Column:
    return F.when(is_string(token), unquoted(token).cast("variant")).when(
        ~token.rlike(_BEYOND_A_VARIANT), F.try_parse_json(as_json(token))
    )
