import pytest
from pyspark.sql.types import StructType

from listenerlab.spark.growth import described, has_grown_from

OLD = "`a b` INT NOT NULL, c ARRAY<STRUCT<d: DECIMAL(9,2), e: MAP<STRING, STRUCT<f: TIMESTAMP>>>>"


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        ("a", "a", True),
        ("`a b`", "a INT, `a b`", True),
        ("NULL,", "NULL, z DATE,", True),
        (">>>>", ">>>>, z STRUCT<y: INT NOT NULL>", True),
        ("<d:", "<z: INT, d:", True),
        ("TIMESTAMP", "TIMESTAMP, z: INT", True),
        ("NULL,", "NULL, z DATE NOT NULL,", False),
        ("TIMESTAMP", "TIMESTAMP, z: INT NOT NULL", False),
        (" NOT NULL", "", False),
        ("INT", "BIGINT", False),
        ("TIMESTAMP", "TIMESTAMP_NTZ", False),
        ("(9,2)", "(9,3)", False),
        ("d: DECIMAL(9,2), ", "", False),
        ("`a b` INT NOT NULL, ", "", False),
        (" c ", " C ", False),
        ("f:", "g:", False),
    ],
)
@pytest.mark.usefixtures("spark")
def test_only_nullable_fields_may_be_added(old, new, allowed):
    recorded = described(StructType.fromDDL(OLD))
    assert old in OLD
    assert has_grown_from(StructType.fromDDL(OLD.replace(old, new, 1)), recorded) is allowed
