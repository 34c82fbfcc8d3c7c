title: One record in three arrives
level: hard
area: Kubernetes
chapter: 11e-kubernetes
story: >-
  Last week Kafka grew from one broker to three. Since then, a third of the records from a laptop arrive,
  and the rest go round and round with NOT_LEADER_OR_FOLLOWER. Which third it is differs from one laptop
  to the next. Every address answers, and the pods have no trouble.
requirements:
  - place: pod:streams/orders
  - place: laptop
    bootstrap: node1.example.test:30094
    may_dial: [node1.example.test, 198.51.100.10]
outcome: wrong-broker
hints:
  - Run listenerlab doctor node1.example.test:30094 from the laptop. Who answers at each broker's address?
  - A client must be able to choose its broker. Can it, if Kubernetes chooses the pod?
  - >-
    Give each broker a NodePort Service that selects its pod by the label statefulset.kubernetes.io/pod-name,
    and have each advertise its own port.
explanation: >-
  All three brokers advertise one node port, whose Service selects them all. With sessionAffinity, each
  laptop stays with one broker, which leads a third of the partitions. Without it, every connection would
  be a new draw. A shared Service is right for bootstrap, but each advertised address must lead to one
  broker.
edits:
  - {from: "EXTERNAL://node1.example.test:30094", to: "EXTERNAL://node1.example.test:3100$(KAFKA_NODE_ID)"}
  - from: |
      apiVersion: apps/v1
      kind: StatefulSet
    to: |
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
      apiVersion: v1
      kind: Service
      metadata: {name: kafka-2-outside, namespace: streams}
      spec:
        type: NodePort
        selector: {statefulset.kubernetes.io/pod-name: kafka-2}
        ports:
          - {port: 9094, nodePort: 31002}
      ---
      apiVersion: apps/v1
      kind: StatefulSet
