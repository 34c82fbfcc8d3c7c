"""Applies the rules for plain values to a whole field, however deeply it is nested."""

from dataclasses import dataclass

from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, MapType, StringType, StructType

from listenerlab.errors import BadInput
from listenerlab.spark import tokens
from listenerlab.spark.values import rule

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Field:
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
        shown = tokens.as_json(token)
        cut = F.when(F.length(shown) > _LONGEST_QUOTE, "...").otherwise("")
        said = F.concat(
            F.lit(f"{self.path} is "),
            F.substring(shown, 1, _LONGEST_QUOTE),
            cut,
            F.lit(f", which is not {takes}"),
        )
        return F.when(token.isNotNull() & value.isNull(), said)

    def _first_fault(self, kind: DataType, its_tokens: Column, values: Column) -> Column:
        faults = F.zip_with(its_tokens, values, self._inner("[]", kind).fault)
        return F.get(F.array_compact(faults), 0)

    def _inner(self, step: str, kind: DataType) -> "Field":
        return Field(self.path + step, kind, self.time_unit)


def _repeats_a_key(token: Column) -> Column:
    return F.size(F.array_distinct(F.map_keys(token))) < F.size(token)
