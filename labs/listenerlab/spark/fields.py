"""Reads a whole record: each value by its rule, however deeply it is nested."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, AtomicType, DataType, MapType, StringType, StructType

from listenerlab.errors import BadInput
from listenerlab.spark import tokens
from listenerlab.spark.tokens import once
from listenerlab.spark.values import rule

_LONGEST_QUOTE = 60


def read(text: Column, schema: StructType, identity: Collection[str], time_unit: str) -> Column:
    """A struct of `event`, `reason` and `detail`. The event counts only if there is no reason."""
    fields = [_Field(f.name, f.dataType, time_unit, exact=f.name in identity) for f in schema]
    required = [f.name for f in schema if f.name in identity or not f.nullable]

    def judged(found: Column, event: Column) -> Column:
        faults = (f.fault(tokens.member(found, f.path), event.getField(f.path)) for f in fields)
        missing = (F.when(event.getField(name).isNull(), f"missing {name}") for name in required)
        return once(
            F.coalesce(*faults),
            lambda fault: F.when(
                fault.isNull(), _outcome(F.coalesce(*missing), event=event)
            ).otherwise(_outcome("wrong type", fault)),
        )

    def of_tokens(found: Column) -> Column:
        event = F.struct(*(f.value(tokens.member(found, f.path)).alias(f.path) for f in fields))
        return (
            F.when(found.isNotNull(), once(event, partial(judged, found)))
            # Only the few records that failed are parsed a second time.
            .when(~tokens.has_shape(text, StringType()), _outcome("bad JSON"))
            .otherwise(_outcome("wrong type", _misshapen(text, schema)))
        )

    return (
        F.when(text.isNull(), _outcome("tombstone"))
        .when(~tokens.is_unicode(text), _outcome("bad UTF-8"))
        .otherwise(once(tokens.of_object(text, schema), of_tokens))
    )


def _outcome(
    reason: Column | str, detail: Column | None = None, *, event: Column | None = None
) -> Column:
    parts = {"event": event, "reason": reason, "detail": detail}
    return F.struct(*(F.lit(part).alias(name) for name, part in parts.items()))


def _misshapen(text: Column, schema: StructType) -> Column:
    """Where sound JSON has no object or array, though the schema has one."""
    found = F.when(~text.rlike(r"\A\s*+\{"), "the value is not an object")
    for field in schema:
        if not isinstance(field.dataType, AtomicType):
            said = f"{field.name} does not have the shape {field.dataType.simpleString()}"
            found = found.when(~tokens.has_shape(text, StructType([field])), said)
    return found


@dataclass(frozen=True)
class _Field:
    """A place in the schema. `path` is how a dead letter names it, such as `items[].price`."""

    path: str
    kind: DataType
    time_unit: str = "s"
    exact: bool = False

    def value(self, token: Column) -> Column:
        """What the token means. It is only to be trusted if there is no `fault`."""
        match self.kind:
            case StructType():
                members = [
                    self._inner(f".{f.name}", f.dataType)
                    .value(tokens.member(token, f.name))
                    .alias(f.name)
                    for f in self.kind
                ]
                return F.when(token.isNotNull(), F.struct(*members))
            case ArrayType():
                return F.transform(token, self._inner("[]", self.kind.elementType).value)
            case MapType():
                if not isinstance(self.kind.keyType, StringType):
                    raise BadInput(
                        f"The keys of {self.path} are not text, as those of a JSON object are.",
                        "Write MAP<STRING, ...>.",
                    )
                inner = self._inner("[]", self.kind.valueType)
                keys = F.transform(F.map_keys(token), tokens.unquoted)
                items = F.transform(F.map_values(token), inner.value)
                return F.when(~_repeats_a_key(token), F.map_from_arrays(keys, items))
        return rule(self.kind, self.time_unit, exact=self.exact).read(token)

    def fault(self, token: Column, value: Column) -> Column:
        """A sentence on the first value that does not fit, or null."""
        match self.kind:
            case StructType():
                faults = []
                for f in self.kind:
                    inner, its = self._inner(f".{f.name}", f.dataType), tokens.member(token, f.name)
                    faults.append(inner.fault(its, value.getField(f.name)))
                    if not f.nullable:
                        faults.append(F.when(its.isNull(), f"{inner.path} is missing"))
                return F.when(token.isNotNull(), F.coalesce(*faults))
            case ArrayType():
                return self._first_fault(self.kind.elementType, token, value)
            case MapType():
                inside = self._first_fault(self.kind.valueType, *map(F.map_values, (token, value)))
                twice = f"{self.path} has a key twice"
                return F.when(_repeats_a_key(token), twice).otherwise(inside)
        takes = rule(self.kind, self.time_unit, exact=self.exact).takes
        shown = F.substring(tokens.as_json(token), 1, _LONGEST_QUOTE)
        said = F.concat(F.lit(f"{self.path} is not {takes}: "), shown)
        return F.when(token.isNotNull() & value.isNull(), said)

    def _first_fault(self, kind: DataType, its_tokens: Column, values: Column) -> Column:
        faults = F.zip_with(its_tokens, values, self._inner("[]", kind).fault)
        return F.get(F.array_compact(faults), 0)

    def _inner(self, step: str, kind: DataType) -> "_Field":
        return _Field(self.path + step, kind, self.time_unit)


def _repeats_a_key(token: Column) -> Column:
    return F.size(F.array_distinct(F.map_keys(token))) < F.size(token)
