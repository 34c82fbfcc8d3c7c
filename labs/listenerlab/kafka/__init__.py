"""Kafka's own rules: listeners, start-up, client settings and the wire. Nothing here does I/O."""
