"""A PySpark pipeline from Kafka to Parquet and on to SQLite: ordered, enriched, exactly once.

    counts = Pipeline("localhost:9092", "payments", "out", lookup="accounts.csv").run()
    load("out", "payments.db")

`steps` holds the query's parts, and `changes` the lab's producer.
"""

# ruff: noqa: E402
from listenerlab.stack import packages

# A clone installs PySpark only when a chapter gets this far, and the modules below import it.
packages.ensure("spark")

from listenerlab.spark.folder import committed_files, read_rows
from listenerlab.spark.pipeline import Pipeline
from listenerlab.spark.session import start_spark
from listenerlab.spark.sqlite import load

__all__ = ["Pipeline", "committed_files", "load", "read_rows", "start_spark"]
