# Three brokers that speak only TLS: to clients, to each other and as controllers.
#
#   From a container:  kafka1:9092, kafka2:9092, kafka3:9092
#   From the host:     localhost:19092, localhost:29092, localhost:30092
#
# A client needs security.protocol=SSL and the CA's certificate, which is /trust/ca.pem in `app`.
# To get it on the host: docker compose -f ssl.yaml cp app:/trust/ca.pem .

x-broker: &broker
  image: apache/kafka:4.4.0
  depends_on:
    certificates:
      condition: service_completed_successfully
  healthcheck: {test: nc -z 127.0.0.1 9094, interval: 5s, start_period: 1m}

x-settings: &settings
  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CLIENT:SSL,HOST:SSL,BROKER:SSL,CONTROLLER:SSL
  KAFKA_INTER_BROKER_LISTENER_NAME: BROKER
  KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
  # Who I am: my key and my certificate.
  KAFKA_SSL_KEYSTORE_TYPE: PEM
  KAFKA_SSL_KEYSTORE_LOCATION: /etc/kafka/secrets/keystore.pem
  # Whom I believe when I dial another node: the CA.
  KAFKA_SSL_TRUSTSTORE_TYPE: PEM
  KAFKA_SSL_TRUSTSTORE_LOCATION: /trust/ca.pem
  # Any two nodes keep the quorum and accept writes.
  KAFKA_PROCESS_ROLES: broker,controller
  KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka1:9093,2@kafka2:9093,3@kafka3:9093
  KAFKA_NUM_PARTITIONS: 3
  KAFKA_DEFAULT_REPLICATION_FACTOR: 3
  KAFKA_MIN_INSYNC_REPLICAS: 2

x-authority: &authority
  image: alpine/openssl
  configs:
    - {source: issue, target: /usr/local/bin/issue, mode: 0755}
  volumes:
    - ca-key:/ca
    - trust:/trust
    - kafka1-keys:/keys/kafka1
    - kafka2-keys:/keys/kafka2
    - kafka3-keys:/keys/kafka3

services:
  # Each broker mounts its own keys and nobody else's.
  kafka1:
    <<: *broker
    hostname: kafka1
    networks: {default: {aliases: [kafka1.internal]}}
    ports: ["127.0.0.1:19092:19092"]
    volumes: [kafka1-keys:/etc/kafka/secrets:ro, trust:/trust:ro]
    environment:
      <<: *settings
      KAFKA_NODE_ID: 1
      KAFKA_LISTENERS: CLIENT://:9092,HOST://:19092,BROKER://:9094,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: CLIENT://kafka1:9092,HOST://localhost:19092,BROKER://kafka1:9094

  kafka2:
    <<: *broker
    hostname: kafka2
    networks: {default: {aliases: [kafka2.internal]}}
    ports: ["127.0.0.1:29092:29092"]
    volumes: [kafka2-keys:/etc/kafka/secrets:ro, trust:/trust:ro]
    environment:
      <<: *settings
      KAFKA_NODE_ID: 2
      KAFKA_LISTENERS: CLIENT://:9092,HOST://:29092,BROKER://:9094,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: CLIENT://kafka2:9092,HOST://localhost:29092,BROKER://kafka2:9094

  kafka3:
    <<: *broker
    hostname: kafka3
    networks: {default: {aliases: [kafka3.internal]}}
    # Linux lends ports from 32768 up to outgoing connections, so one of those could be taken.
    ports: ["127.0.0.1:30092:30092"]
    volumes: [kafka3-keys:/etc/kafka/secrets:ro, trust:/trust:ro]
    environment:
      <<: *settings
      KAFKA_NODE_ID: 3
      KAFKA_LISTENERS: CLIENT://:9092,HOST://:30092,BROKER://:9094,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: CLIENT://kafka3:9092,HOST://localhost:30092,BROKER://kafka3:9094

  # Runs before the brokers, and makes whatever is missing: the CA, then a certificate for each.
  certificates:
    <<: *authority
    entrypoint: [sh, -ec]
    command:
      - |
        [ -f /trust/ca.pem ] || openssl req -x509 -days 3650 \
          -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc \
          -subj "/CN=Kafka Lab CA" -addext keyUsage=critical,keyCertSign \
          -keyout /ca/key.pem -out /trust/ca.pem
        for broker in kafka1 kafka2 kafka3; do
          [ -f /keys/$$broker/keystore.pem ] ||
            issue $$broker DNS:$$broker,DNS:localhost
        done

  # The CA's desk, for issuing further certificates.
  ca:
    <<: *authority
    entrypoint: [sleep, infinity]

  # A client on the brokers' network. It has the CA's certificate, and no key at all.
  app:
    image: debian:12-slim
    command: sleep infinity
    volumes: [trust:/trust:ro]

configs:
  issue:
    content: |
      #!/bin/sh -eu
      # issue BROKER NAMES [DAYS [FILE]]: a new key and certificate for one broker.
      umask 077
      cd "/keys/$${1:?usage: issue BROKER DNS:NAME,... [DAYS [FILE]]}"
      trap 'rm -f new.*' EXIT

      # A key, and a request that lists the names.
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out new.key
      openssl req -new -key new.key -subj "/CN=$$1" -out new.csr \
        -addext "subjectAltName=$$2" \
        -addext extendedKeyUsage=serverAuth,clientAuth

      # The CA signs the request, which makes it a certificate.
      openssl x509 -req -in new.csr -copy_extensions copy -days "$${3:-365}" \
        -CA /trust/ca.pem -CAkey /ca/key.pem -out new.crt

      # Kafka reads both from one file, as user 1000.
      cat new.key new.crt > new.pem
      chown 1000 new.pem
      mv new.pem "$${4:-keystore.pem}"

volumes:
  ca-key:
  trust:
  kafka1-keys:
  kafka2-keys:
  kafka3-keys:
