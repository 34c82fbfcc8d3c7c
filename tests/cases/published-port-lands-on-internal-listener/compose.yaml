version: '2.1'
services:
  zk:
    image: confluentinc/cp-zookeeper:7.4.4
    environment:
      ZOOKEEPER_CLIENT_PORT: 2181
  mq:
    image: confluentinc/cp-kafka:7.4.4
    hostname: mq
    ports:
      - '21092:9092'
    environment:
      KAFKA_BROKER_ID: 1
      KAFKA_ZOOKEEPER_CONNECT: 'zk:2181'
      KAFKA_ADVERTISED_LISTENERS:
        STACK://mq:9092,WORKSTATION://${CASE_OUTER_ADDR:-127.0.0.1}:21092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP:
        STACK:PLAINTEXT,WORKSTATION:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: STACK
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
  mailer:
    image: mailer:1
