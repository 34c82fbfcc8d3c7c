# The last layer of the Kubernetes image: listenerlab, and the files in compose/node/.
ARG PARENT
FROM $PARENT
COPY site-packages /opt/lab/venv/lib/python3.11/site-packages
COPY node /opt/node
