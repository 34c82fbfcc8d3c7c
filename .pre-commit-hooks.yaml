- id: listenerlab-check
  name: Kafka listeners
  description: Predicts whether the clients in a repository can reach its Kafka brokers.
  entry: listenerlab check --each
  language: python
  files: (?i)(\.(ya?ml|sh|bash|properties|env)|Dockerfile[^/]*)$
  # A project's files must arrive together, or it would be reported once for each batch.
  require_serial: true
