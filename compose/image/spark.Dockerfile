# Spark, as PySpark ships it, with its Kafka connector. Needs no network.
ARG PARENT
FROM $PARENT
ENV SPARK_HOME=/opt/lab/venv/lib/python3.11/site-packages/pyspark
ENV PATH=$PATH:$SPARK_HOME/bin
COPY pyspark $SPARK_HOME
COPY connector $SPARK_HOME/jars
COPY py4j /opt/lab/venv/lib/python3.11/site-packages/py4j
COPY arrow /opt/lab/venv/lib/python3.11/site-packages
CMD ["sleep", "infinity"]
