# For test_from_pod.py: two brokers with a listener for each fault, and the pods that users have.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: streams}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: legacy}}
  - apiVersion: v1
    kind: Namespace
    metadata: {name: orders, labels: {pod-security.kubernetes.io/enforce: restricted}}
  - apiVersion: v1
    kind: Service
    metadata: {name: brokers, namespace: streams}
    spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: kafka}}
  - apiVersion: v1
    kind: Service
    metadata: {name: front, namespace: streams}
    spec:
      type: NodePort
      clusterIP: 10.96.7.7
      selector: {app: kafka}
      ports:
        - {name: full, port: 9092, nodePort: 30092}
        - {name: shared, port: 9095}
        - {name: tls, port: 9096}
        - {name: astray, port: 9097, targetPort: 9999, nodePort: 30097}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: kafka, namespace: streams}
    spec:
      serviceName: brokers
      replicas: 2
      podManagementPolicy: Parallel
      selector: {matchLabels: {app: kafka}}
      template:
        metadata: {labels: {app: kafka}}
        spec:
          containers:
            - name: kafka
              image: apache/kafka:4.4.0
              envFrom: [{configMapRef: {name: keystore}}]
              env:
                - name: KAFKA_NODE_ID
                  valueFrom: {fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}}
                - {name: SHORT, value: kafka-$(KAFKA_NODE_ID).brokers}
                - {name: FULL, value: $(SHORT).streams.svc.cluster.local}
                - {name: CLUSTER_ID, value: 5L6g3nShT-eMCtK--X86sw}
                - {name: KAFKA_PROCESS_ROLES, value: "broker,controller"}
                - {name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: "0@kafka-0.brokers:9093,1@kafka-1.brokers:9093"}
                - {name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER}
                - {name: KAFKA_INTER_BROKER_LISTENER_NAME, value: FULL}
                - name: KAFKA_LISTENERS
                  value: FULL://:9092,CONTROLLER://:9093,SHORT://:9094,SHARED://:9095,TLS://:9096
                - name: KAFKA_ADVERTISED_LISTENERS
                  value: FULL://$(FULL):9092,SHORT://$(SHORT):9094,SHARED://front.streams:9095,TLS://$(FULL):9096
                - name: KAFKA_LISTENER_SECURITY_PROTOCOL_MAP
                  value: FULL:PLAINTEXT,CONTROLLER:PLAINTEXT,SHORT:PLAINTEXT,SHARED:PLAINTEXT,TLS:SSL
  - apiVersion: v1
    kind: Pod
    metadata: {name: bare, namespace: orders}
    spec:
      securityContext: &not-root {runAsNonRoot: true, runAsUser: 4321, seccompProfile: {type: RuntimeDefault}}
      hostAliases: [{ip: 10.96.7.7, hostnames: [secure.test]}]
      containers:
        - &bare
          name: app
          image: lab.test/bare:1
          command: [/usr/bin/sleep, infinity]
          securityContext: &restricted
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: untouched, namespace: orders}
    spec: {securityContext: *not-root, containers: [*bare]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: pair, namespace: orders}
    spec:
      securityContext: *not-root
      containers:
        - *bare
        - {name: tools, image: "debian:12-slim", command: [sleep, infinity], securityContext: *restricted}
  - apiVersion: v1
    kind: Pod
    metadata: {name: root, namespace: legacy}
    spec: &root {containers: [{name: app, image: "lab.test/bare:1", command: [/usr/bin/sleep, infinity]}]}
  - {apiVersion: v1, kind: Pod, metadata: {name: root, namespace: streams}, spec: *root}
