right:
  - name: each pod is selected by its index
    solved: true
    lab: true
    edits:
      - {from: "statefulset.kubernetes.io/pod-name: kafka-0", to: 'app: kafka, apps.kubernetes.io/pod-index: "0"'}
      - {from: "statefulset.kubernetes.io/pod-name: kafka-1", to: 'app: kafka, apps.kubernetes.io/pod-index: "1"'}
      - {from: "statefulset.kubernetes.io/pod-name: kafka-2", to: 'app: kafka, apps.kubernetes.io/pod-index: "2"'}
wrong:
  - name: the affinity is taken away
    lab: true
    says: "From laptop, via node1.example.test:30094: wrong-broker"
    edits:
      - {from: "  sessionAffinity: ClientIP\n", to: ""}
  - name: each port still selects every broker
    solved: true
    lab: true
    says: "From laptop, via node1.example.test:30094: wrong-broker"
    edits:
      - {from: "statefulset.kubernetes.io/pod-name: kafka-0", to: "app: kafka"}
      - {from: "statefulset.kubernetes.io/pod-name: kafka-1", to: "app: kafka"}
      - {from: "statefulset.kubernetes.io/pod-name: kafka-2", to: "app: kafka"}
  - name: the Service selects one broker
    says: "From laptop, via node1.example.test:30094: wrong-broker"
    edits:
      - from: "ClientIP\n  selector: {app: kafka}"
        to: "ClientIP\n  selector: {statefulset.kubernetes.io/pod-name: kafka-0}"
  - name: the cluster goes back to one broker
    says: The broker kafka-2 is gone
    edits:
      - {from: "replicas: 3", to: "replicas: 1"}
      - {from: ",1@kafka-1.brokers:9093,2@kafka-2.brokers:9093", to: ""}
