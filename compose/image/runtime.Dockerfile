# Kafka, laid out as in apache/kafka, beside the tools that the chapters use. Needs no network.
ARG PARENT
FROM $PARENT
# Python gets an environment of its own, because Debian's certbot needs Debian's libraries.
# Two of Kafka's defaults suit a server and not a lab: a 128 MiB buffer for the log cleaner, and
# 50 partitions of consumer offsets in every listing.
ENV PATH=/opt/lab/bin:/opt/lab/venv/bin:/opt/kafka/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    LANG=C.UTF-8 \
    LAB_DEFAULTS="log.cleaner.dedupe.buffer.size=2097152 offsets.topic.num.partitions=1"
# stack/image.py lays these out.
COPY opt /opt
COPY config /etc/kafka/docker
RUN ["lab-install"]
ENTRYPOINT ["lab-init"]
CMD ["/etc/kafka/docker/run"]
