# Three brokers with a listener for each kind of client. It needs Kubernetes 1.28 or later.
#
#   From any pod:          kafka.streams:9092
#   From outside:          NODE:30094, with shared-port.yaml and own-ports.yaml
#   Through port-forward:  localhost:19090, with each pod/kafka-N forwarded as 1909N:9095
#
# No listener asks for a login, and the brokers keep no data when their pods are replaced. So use
# them only for experiments, on a network that you trust.

apiVersion: v1
kind: Namespace
metadata:
  name: streams
---
# A headless Service gives each pod a name, such as kafka-0.brokers.
apiVersion: v1
kind: Service
metadata:
  name: brokers
  namespace: streams
spec:
  clusterIP: None
  # The controllers must find each other before any pod can be ready.
  publishNotReadyAddresses: true
  selector: {app: kafka}
  ports:
    - {name: internal, port: 9092}
---
# An ordinary Service has one address, which leads to any of the pods.
apiVersion: v1
kind: Service
metadata:
  name: kafka
  namespace: streams
spec:
  selector: {app: kafka}
  ports:
    - {name: internal, port: 9092}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: kafka
  namespace: streams
spec:
  serviceName: brokers
  replicas: 3
  # Start all the pods together, because no controller can be ready alone.
  podManagementPolicy: Parallel
  # A change reaches a pod only when you delete that pod.
  updateStrategy: {type: OnDelete}
  selector:
    matchLabels: {app: kafka}
  template:
    metadata:
      labels: {app: kafka}
    spec:
      # A broker that keeps its data needs far longer to stop.
      terminationGracePeriodSeconds: 1
      containers:
        - name: kafka
          image: apache/kafka:4.4.0
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: HOST_IP
              valueFrom:
                fieldRef: {fieldPath: status.hostIP}
            - name: KAFKA_NODE_ID
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
            - name: KAFKA_LISTENERS
              value: INTERNAL://:9092,CONTROLLER://:9093,EXTERNAL://:9094,LOCAL://127.0.0.1:9095
            - name: KAFKA_ADVERTISED_LISTENERS
              value: "INTERNAL://$(POD_NAME).brokers.streams.svc.cluster.local:9092,\
                EXTERNAL://$(HOST_IP):3100$(KAFKA_NODE_ID),\
                LOCAL://localhost:1909$(KAFKA_NODE_ID)"
            - name: KAFKA_LISTENER_SECURITY_PROTOCOL_MAP
              value: INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT,EXTERNAL:PLAINTEXT,LOCAL:PLAINTEXT
            - {name: KAFKA_INTER_BROKER_LISTENER_NAME, value: INTERNAL}
            - {name: KAFKA_PROCESS_ROLES, value: "broker,controller"}
            - {name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER}
            - name: KAFKA_CONTROLLER_QUORUM_VOTERS
              value: 0@kafka-0.brokers:9093,1@kafka-1.brokers:9093,2@kafka-2.brokers:9093
            - {name: KAFKA_NUM_PARTITIONS, value: "3"}
          readinessProbe:
            tcpSocket: {port: 9092}
            periodSeconds: 1
