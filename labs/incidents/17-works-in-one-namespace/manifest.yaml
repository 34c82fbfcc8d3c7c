apiVersion: v1
kind: Namespace
metadata: {name: streams}
---
apiVersion: v1
kind: Namespace
metadata: {name: billing}
---
apiVersion: v1
kind: Service
metadata: {name: brokers, namespace: streams}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: kafka}
  ports:
    - {name: internal, port: 9092}
---
apiVersion: v1
kind: Service
metadata: {name: kafka, namespace: streams}
spec:
  selector: {app: kafka}
  ports:
    - {name: internal, port: 9092}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: kafka, namespace: streams}
spec:
  serviceName: brokers
  replicas: 1
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: kafka}
  template:
    metadata:
      labels: {app: kafka}
    spec:
      containers:
        - name: kafka
          image: apache/kafka:4.4.0
          env:
            - {name: KAFKA_NODE_ID, value: "0"}
            - name: KAFKA_LISTENERS
              value: INTERNAL://:9092,CONTROLLER://:9093
            - name: KAFKA_ADVERTISED_LISTENERS
              value: INTERNAL://kafka:9092
            - name: KAFKA_LISTENER_SECURITY_PROTOCOL_MAP
              value: INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
            - {name: KAFKA_INTER_BROKER_LISTENER_NAME, value: INTERNAL}
            - {name: KAFKA_PROCESS_ROLES, value: "broker,controller"}
            - {name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER}
            - name: KAFKA_CONTROLLER_QUORUM_VOTERS
              value: 0@kafka-0.brokers:9093
            - {name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: "1"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: orders, namespace: streams}
spec:
  selector:
    matchLabels: {app: orders}
  template:
    metadata:
      labels: {app: orders}
    spec:
      containers:
        - name: orders
          image: debian:12-slim
          command: [sleep, infinity]
          env:
            - name: BOOTSTRAP_SERVERS
              value: kafka:9092
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: invoices, namespace: billing}
spec:
  selector:
    matchLabels: {app: invoices}
  template:
    metadata:
      labels: {app: invoices}
    spec:
      containers:
        - name: invoices
          image: debian:12-slim
          command: [sleep, infinity]
          env:
            - name: BOOTSTRAP_SERVERS
              value: kafka.streams.svc.cluster.local:9092
