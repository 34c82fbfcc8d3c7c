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
metadata: {name: kafka-bootstrap, namespace: streams}
spec:
  type: NodePort
  selector: {app: kafka}
  ports:
    - {port: 9092, nodePort: 30092}
---
apiVersion: v1
kind: Service
metadata: {name: kafka-0-outside, namespace: streams}
spec:
  type: NodePort
  selector: {statefulset.kubernetes.io/pod-name: kafka-0}
  ports:
    - {port: 9094, nodePort: 31000}
---
apiVersion: v1
kind: Service
metadata: {name: kafka-1-outside, namespace: streams}
spec:
  type: NodePort
  selector: {statefulset.kubernetes.io/pod-name: kafka-1}
  ports:
    - {port: 9094, nodePort: 31001}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: kafka, namespace: streams}
spec:
  serviceName: brokers
  replicas: 2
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
            - name: HOST_IP
              valueFrom:
                fieldRef: {fieldPath: status.hostIP}
            - name: KAFKA_LISTENERS
              value: INTERNAL://:9092,EXTERNAL://:9094,CONTROLLER://:9093
            - name: KAFKA_ADVERTISED_LISTENERS
              value: INTERNAL://$(POD_NAME).brokers.streams.svc.cluster.local:9092,EXTERNAL://$(HOST_IP):3100$(KAFKA_NODE_ID)
            - name: KAFKA_LISTENER_SECURITY_PROTOCOL_MAP
              value: INTERNAL:PLAINTEXT,EXTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
            - {name: KAFKA_INTER_BROKER_LISTENER_NAME, value: INTERNAL}
            - {name: KAFKA_PROCESS_ROLES, value: "broker,controller"}
            - {name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER}
            - name: KAFKA_CONTROLLER_QUORUM_VOTERS
              value: 0@kafka-0.brokers:9093,1@kafka-1.brokers:9093
            - {name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: "2"}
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
