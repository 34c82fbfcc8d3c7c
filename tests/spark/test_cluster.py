"""`--master` with no spark-submit. The cluster's chapter covers the job that is submitted."""

import pytest

from listenerlab import Stack

pytestmark = [pytest.mark.lab, pytest.mark.thorough]


def test_a_folder_that_the_executors_cannot_see_is_refused():
    with Stack("spark-cluster") as stack:
        stack.run("driver", "echo '{}' | kcat -b kafka0:29092 -P -t t").check()
        job = "--master spark://master:7077 --bootstrap kafka0:29092 --topic t --out /root/out"
        result = stack.run("driver", f"listenerlab pipeline {job}", timeout=240)
    assert result.exit_code == 2, result
    assert "An executor cannot see /root/out" in result
