import pytest
from py4j.protocol import Py4JError
from pyspark.errors.exceptions.captured import StreamingQueryException

from listenerlab import BadInput, LabError
from listenerlab.errors import DiskFull, WrongPassword
from listenerlab.spark.failures import explain, translated

TIMEOUT = "org.apache.kafka.common.errors.TimeoutException: Timeout of 5000ms expired"


@pytest.mark.parametrize(
    ("where", "cause", "remedy"),
    [
        ("w2 executor 1", "An executor on w2 failed", "on that machine"),
        ("localhost executor driver", "Spark failed", "Check the cluster"),
    ],
)
def test_a_timeout_says_where_to_look(where, cause, remedy):
    error = explain(
        f"Lost task 0.0 in stage 1.0 (TID 2) ({where}): {TIMEOUT}\n\tat a.B.c(B.java)\n"
        f"Caused by: java.util.concurrent.ExecutionException: {TIMEOUT}\n\t... 9 more"
    )
    assert error.cause == f"{cause}: TimeoutException: Timeout of 5000ms expired"
    assert remedy in error.remedy


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"ssl.key.password": "hunter2"}, "bad value hunter2"),
        ({"sasl.jaas.config": 'M required password="hunter2";'}, "bad value 'hunter2'"),
        ({"sasl.jaas.config": "M required password=a hunter2;"}, "not specified for key 'hunter2'"),
    ],
)
def test_no_secret_gets_out(settings, said):
    with pytest.raises(LabError) as raised, translated(settings):
        raise Py4JError(f"java.lang.IllegalArgumentException: {said}")
    assert "hunter2" not in str(raised.value) and raised.value.__suppress_context__


@pytest.mark.parametrize("kind", [WrongPassword, BadInput, DiskFull, LabError])
def test_an_error_of_our_own_keeps_its_class(kind):
    with pytest.raises(LabError) as raised, translated({}):
        raise kind("A cause.", "A remedy.")
    assert type(raised.value) is kind


@pytest.mark.parametrize(
    "error",
    [
        OSError(28, "No space left on device"),
        BadInput("Cannot use out as the output folder: Disk quota exceeded.", "Give another."),
        Py4JError("org.rocksdb.RocksDBException: While appending: No space left on device"),
    ],
)
def test_a_full_disk_is_named_whoever_reports_it(error, tmp_path):
    with pytest.raises(DiskFull, match=r"^A disk is full") as raised, translated({}, tmp_path):
        raise error
    assert f"Make room for {tmp_path}" in raised.value.remedy
    assert not isinstance(raised.value, BadInput)


@pytest.mark.usefixtures("spark")
def test_a_full_disk_is_found_in_javas_trace():
    trace = "Caused by: java.io.IOException: No space left on device\n\tat a.B.c(B.java)"
    with pytest.raises(DiskFull, match=r"^A disk is full: IOException"), translated({}):
        raise StreamingQueryException("[TASK_WRITE_FAILED] Task failed.", trace)
