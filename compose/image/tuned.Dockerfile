# Halves the time that Kafka and its tools take to start. The image works without this layer.
ARG PARENT
FROM $PARENT
COPY lab-train /opt/lab/
RUN ["bash", "/opt/lab/lab-train"]
