apiVersion: v1
kind: Namespace
metadata: {name: streams}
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
metadata: {name: kafka-outside, namespace: streams}
spec:
  type: NodePort
  sessionAffinity: ClientIP
  selector: {app: kafka}
  ports:
    - {port: 9094, nodePort: 30094}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: kafka, namespace: streams}
spec:
  serviceName: brokers
  replicas: 3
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
            - name: KAFKA_NODE_ID
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: KAFKA_LISTENERS
              value: INTERNAL://:9092,EXTERNAL://:9094,CONTROLLER://:9093
            - name: KAFKA_ADVERTISED_LISTENERS
              value: INTERNAL://$(POD_NAME).brokers.streams.svc.cluster.local:9092,EXTERNAL://node1.example.test:30094
            - name: KAFKA_LISTENER_SECURITY_PROTOCOL_MAP
              value: INTERNAL:PLAINTEXT,EXTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
            - {name: KAFKA_INTER_BROKER_LISTENER_NAME, value: INTERNAL}
            - {name: KAFKA_PROCESS_ROLES, value: "broker,controller"}
            - {name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER}
            - name: KAFKA_CONTROLLER_QUORUM_VOTERS
              value: 0@kafka-0.brokers:9093,1@kafka-1.brokers:9093,2@kafka-2.brokers:9093
            - {name: KAFKA_NUM_PARTITIONS, value: "3"}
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
              value: brokers:9092
