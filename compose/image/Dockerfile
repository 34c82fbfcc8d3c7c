# The last layer is listenerlab itself, alone, so that a change to it rebuilds in a second.
ARG PARENT
FROM $PARENT
COPY site-packages /opt/lab/venv/lib/python3.11/site-packages
