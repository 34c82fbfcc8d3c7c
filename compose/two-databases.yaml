# From one PostgreSQL to another: db-a -> Debezium on Connect -> three TLS brokers -> Spark -> db-b.
#
#   source network:   the brokers, db-a and connect    CONNECT  kafkaN.source.internal:9092
#   default network:  the brokers, db-b and Spark      SPARK    kafkaN:9095
#   office network:   the brokers and Spark's driver, but not its workers
#
# The tables, the connector's settings and the job are in databases/.

x-broker: &broker
  image: apache/kafka:4.4.0
  depends_on:
    certificates:
      condition: service_completed_successfully
  healthcheck: {test: nc -z 127.0.0.1 9094, interval: 5s, start_period: 1m}

x-settings: &settings
  KAFKA_LISTENERS: CONNECT://:9092,SPARK://:9095,BROKER://:9094,CONTROLLER://:9093
  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONNECT:SSL,SPARK:SSL,BROKER:SSL,CONTROLLER:SSL
  KAFKA_INTER_BROKER_LISTENER_NAME: BROKER
  KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
  KAFKA_SSL_KEYSTORE_TYPE: PEM
  KAFKA_SSL_KEYSTORE_LOCATION: /etc/kafka/secrets/keystore.pem
  KAFKA_SSL_TRUSTSTORE_TYPE: PEM
  KAFKA_SSL_TRUSTSTORE_LOCATION: /trust/ca.pem
  # Any two nodes keep the quorum and accept writes.
  KAFKA_PROCESS_ROLES: broker,controller
  KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka1:9093,2@kafka2:9093,3@kafka3:9093
  KAFKA_DEFAULT_REPLICATION_FACTOR: 3
  KAFKA_MIN_INSYNC_REPLICAS: 2
  # Connect creates each topic, with the number of partitions that its connector asks for.
  KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
  KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0

x-database: &database
  # PostgreSQL, Debezium and Spark: see image/databases.Dockerfile.
  image: listenerlab:databases
  environment:
    DB_PASSWORD: ${DB_PASSWORD:-only-for-the-lab}
  # With wal_level=logical, the write-ahead log says enough for a reader to rebuild each row.
  command:
    - setpriv
    - --reuid=postgres
    - --regid=postgres
    - --clear-groups
    - bash
    - -ec
    - |
      if [ ! -f "$$PGDATA/PG_VERSION" ]; then
        initdb --no-sync --auth-local=trust --auth-host=scram-sha-256 \
          --pwfile=<(printenv DB_PASSWORD)
        echo "host all all samenet scram-sha-256" >> "$$PGDATA/pg_hba.conf"
      fi
      exec postgres -c listen_addresses='*' -c wal_level=logical -c track_commit_timestamp=on
  stop_signal: SIGINT

x-spark: &spark
  image: listenerlab:databases
  volumes: [trust:/trust:ro]
  environment: &spark-settings
    SPARK_CONF_DIR: /etc/spark
    SPARK_DAEMON_MEMORY: 256m
    # For a lab's short jobs: start quickly, at some cost in top speed, and take the jars on trust.
    # Like Connect below, remember no broker's IP address.
    JAVA_TOOL_OPTIONS: >-
      -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
      -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote
      -Dsun.net.inetaddr.ttl=0 -Dsun.net.inetaddr.negative.ttl=0
  configs:
    - {source: spark-defaults, target: /etc/spark/spark-defaults.conf}
    - {source: spark-logging, target: /etc/spark/log4j2.properties}

x-worker: &worker
  <<: *spark
  # A worker that comes before the master waits up to 15 s to try again, so it lets it go first.
  command:
    - sh
    - -c
    - >-
      for _ in $$(seq 300); do nc -z master 7077 && break; sleep 0.2; done;
      SPARK_LOCAL_HOSTNAME=$$(hostname) exec spark-class org.apache.spark.deploy.worker.Worker
      spark://master:7077 --cores 2 --memory 2g --work-dir /work

services:
  kafka1:
    <<: *broker
    hostname: kafka1
    networks:
      default:
      source: {aliases: [kafka1.source.internal]}
      office: {aliases: [kafka1.office.internal]}
    volumes: [kafka1-keys:/etc/kafka/secrets:ro, trust:/trust:ro]
    environment:
      <<: *settings
      KAFKA_NODE_ID: 1
      KAFKA_ADVERTISED_LISTENERS: CONNECT://kafka1.source.internal:9092,SPARK://kafka1:9095,BROKER://kafka1:9094

  kafka2:
    <<: *broker
    hostname: kafka2
    networks:
      default:
      source: {aliases: [kafka2.source.internal]}
      office: {aliases: [kafka2.office.internal]}
    volumes: [kafka2-keys:/etc/kafka/secrets:ro, trust:/trust:ro]
    environment:
      <<: *settings
      KAFKA_NODE_ID: 2
      KAFKA_ADVERTISED_LISTENERS: CONNECT://kafka2.source.internal:9092,SPARK://kafka2:9095,BROKER://kafka2:9094

  kafka3:
    <<: *broker
    hostname: kafka3
    networks:
      default:
      source: {aliases: [kafka3.source.internal]}
      office: {aliases: [kafka3.office.internal]}
    volumes: [kafka3-keys:/etc/kafka/secrets:ro, trust:/trust:ro]
    environment:
      <<: *settings
      KAFKA_NODE_ID: 3
      KAFKA_ADVERTISED_LISTENERS: CONNECT://kafka3.source.internal:9092,SPARK://kafka3:9095,BROKER://kafka3:9094

  # Runs before the brokers. It makes a CA, and a certificate with all of each broker's names.
  certificates:
    image: alpine/openssl
    volumes:
      - trust:/trust
      - kafka1-keys:/keys/kafka1
      - kafka2-keys:/keys/kafka2
      - kafka3-keys:/keys/kafka3
    working_dir: /tmp
    entrypoint: [sh, -ec]
    command:
      - |
        [ -f /keys/kafka3/keystore.pem ] && exit
        new="openssl req -x509 -days 365 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc"
        $$new -subj "/CN=Kafka Lab CA" -addext keyUsage=critical,keyCertSign \
          -keyout ca.key -out /trust/ca.pem
        for name in kafka1 kafka2 kafka3; do
          $$new -subj /CN=$$name -keyout new.key -out new.crt -CA /trust/ca.pem -CAkey ca.key \
            -addext basicConstraints=CA:false \
            -addext subjectAltName=DNS:$$name,DNS:$$name.source.internal,DNS:$$name.office.internal
          cat new.key new.crt > keystore.pem
          install -m 600 -o 1000 keystore.pem /keys/$$name/
        done
        rm ca.key new.key keystore.pem

  # Where the application writes.
  db-a:
    <<: *database
    hostname: db-a
    networks: [source]
    volumes: [db-a:/var/lib/postgresql/data]

  # Where the copy is kept.
  db-b:
    <<: *database
    hostname: db-b
    volumes: [db-b:/var/lib/postgresql/data]

  # Kafka Connect, with Debezium's connector in /opt/connectors. Its REST API is on port 8083.
  connect:
    image: listenerlab:databases
    hostname: connect
    # A worker that cannot reach Kafka within a minute of its start exits, so it lets Kafka go first.
    command:
      - sh
      - -c
      - >-
        for _ in $$(seq 360); do nc -z kafka1 9092 || nc -z kafka2 9092 && break; sleep 0.5; done;
        exec connect-distributed.sh /etc/connect.properties
    networks: [source]
    volumes: [trust:/trust:ro]
    environment:
      DB_PASSWORD: ${DB_PASSWORD:-only-for-the-lab}
      KAFKA_HEAP_OPTS: -Xms128m -Xmx384m
      # Brokers that are replaced together can swap IP addresses. A client that remembered the old
      # ones would meet the wrong certificate, and Connect exits when that happens.
      KAFKA_OPTS: -Dsun.net.inetaddr.ttl=0 -Dsun.net.inetaddr.negative.ttl=0
    configs:
      - {source: connect, target: /etc/connect.properties}
    depends_on: [kafka1, kafka2, kafka3]

  master:
    <<: *spark
    hostname: master
    command: spark-class org.apache.spark.deploy.master.Master --host master

  worker1:
    <<: *worker
    hostname: worker1

  worker2:
    <<: *worker
    hostname: worker2

  # Where you log in and run spark-submit.
  driver:
    <<: *spark
    hostname: driver
    command: sleep infinity
    networks: [default, office]
    environment:
      <<: *spark-settings
      DB_USER: postgres
      DB_PASSWORD: ${DB_PASSWORD:-only-for-the-lab}

configs:
  connect:
    content: |
      bootstrap.servers=kafka1:9092,kafka2:9092,kafka3:9092
      # The worker is one Kafka client. A connector's producer and admin client are two more,
      # and they do not inherit its TLS settings.
      security.protocol=SSL
      ssl.truststore.type=PEM
      ssl.truststore.location=/trust/ca.pem
      producer.security.protocol=SSL
      producer.ssl.truststore.type=PEM
      producer.ssl.truststore.location=/trust/ca.pem
      admin.security.protocol=SSL
      admin.ssl.truststore.type=PEM
      admin.ssl.truststore.location=/trust/ca.pem
      producer.enable.idempotence=true

      group.id=connect
      key.converter=org.apache.kafka.connect.json.JsonConverter
      value.converter=org.apache.kafka.connect.json.JsonConverter
      config.storage.topic=connect-configs
      offset.storage.topic=connect-offsets
      offset.storage.partitions=1
      status.storage.topic=connect-status
      status.storage.partitions=1
      # After a crash, a connector sends again whatever came after the position last saved.
      offset.flush.interval.ms=5000
      # There is one worker, so do not wait five minutes for a lost one to come back.
      scheduled.rebalance.max.delay.ms=0
      plugin.path=/opt/connectors
      plugin.discovery=service_load
      # Lets a connector's settings name the variable that holds the password.
      config.providers=env
      config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider
      config.providers.env.param.allowlist.pattern=DB_PASSWORD

  spark-defaults:
    content: |
      spark.driver.host                             driver
      spark.driver.bindAddress                      0.0.0.0
      spark.driver.memory                           640m
      spark.executor.memory                         512m
      # One executor on each worker. Start work only when both are there.
      spark.executor.cores                          1
      spark.cores.max                               2
      spark.scheduler.minRegisteredResourcesRatio   1.0
      # Any executor can read any partition, so do not wait for the one that read it last.
      spark.locality.wait                           0
      spark.ui.enabled                              false

  spark-logging:
    content: |
      rootLogger.level=warn
      rootLogger.appenderRef.console.ref=console
      appender.console.type=Console
      appender.console.name=console
      appender.console.target=SYSTEM_ERR
      appender.console.layout.type=PatternLayout
      appender.console.layout.pattern=%d{HH:mm:ss} %p %c{1}: %m%n%ex

networks:
  source:
  office:

volumes:
  trust:
  kafka1-keys:
  kafka2-keys:
  kafka3-keys:
  db-a:
  db-b:
