# One broker, written with as many of the usual devices as fit.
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
---
apiVersion: v1
kind: Service
metadata: {name: kafka, namespace: streams}
spec:
  type: NodePort
  selector: {app: kafka}
  ports: [{port: 9094, targetPort: outside, nodePort: 30094}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: kafka, namespace: streams}
spec:
  serviceName: brokers
  selector: {matchLabels: {app: kafka}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  template:
    metadata: {labels: {app: kafka}}
    spec:
      containers:
        - name: kafka
          image: apache/kafka:4.3.1
          command: [sh, -c, "export KAFKA_NODE_ID=${HOSTNAME##*-}; exec /etc/kafka/docker/run"]
          ports: [{name: outside, containerPort: 9094}]
          volumeMounts: [{name: data, mountPath: /var/lib/kafka/data}]
          env:
            - {name: HOST_IP, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}
            - {name: KAFKA_LOG_DIRS, value: /var/lib/kafka/data}
            - {name: KAFKA_PROCESS_ROLES, value: "broker,controller"}
            - {name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER}
            - {name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: "0@localhost:9093"}
            - {name: KAFKA_INTER_BROKER_LISTENER_NAME, value: INSIDE}
            - name: KAFKA_LISTENER_SECURITY_PROTOCOL_MAP
              value: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
            - name: KAFKA_LISTENERS
              value: INSIDE://:9092,OUTSIDE://:9094,CONTROLLER://:9093
            - name: KAFKA_ADVERTISED_LISTENERS
              value: INSIDE://kafka-0.brokers:9092,OUTSIDE://$(HOST_IP):30094
