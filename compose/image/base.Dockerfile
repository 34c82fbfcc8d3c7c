# The base where a registry answers. Elsewhere mmdebstrap builds it from the same packages.txt.
ARG PARENT
FROM $PARENT
ARG MIRROR
COPY packages.txt /tmp/
# apt-get update only warns of a source that it cannot reach, unless it is told otherwise.
RUN if [ -n "$MIRROR" ]; then \
      rm -f /etc/apt/sources.list.d/*; echo "deb $MIRROR bookworm main" > /etc/apt/sources.list; \
    fi \
 && apt-get update --error-on=any \
 && DEBIAN_FRONTEND=noninteractive xargs -a /tmp/packages.txt apt-get install -y --no-install-recommends \
 && rm -rf /var/lib/apt/lists/*
