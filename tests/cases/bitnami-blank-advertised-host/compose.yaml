version: '2'
services:
  zk:
    image: bitnami/zookeeper:3.8
    environment:
      - ALLOW_ANONYMOUS_LOGIN=yes
  relay:
    image: 'bitnami/kafka:2.8.1'
    ports:
      - '13092:9092'
    environment:
      - ALLOW_PLAINTEXT_LISTENER=yes
      - KAFKA_CFG_ZOOKEEPER_CONNECT=zk:2181
      - KAFKA_CFG_LISTENERS=INTERNAL://:9093,LAN://:9092
      - KAFKA_CFG_ADVERTISED_LISTENERS=INTERNAL://:9093,LAN://:13092
      - KAFKA_CFG_LISTENER_SECURITY_PROTOCOL_MAP=INTERNAL:PLAINTEXT,LAN:PLAINTEXT
      - KAFKA_CFG_INTER_BROKER_LISTENER_NAME=INTERNAL
  audit:
    image: audit:1
