title: It works in one namespace
level: easy
area: Kubernetes
chapter: 11e-kubernetes
story: >-
  The billing team has deployed its first Kafka client, invoices. It was given the address from the
  platform's wiki, and it can list the topics, but it has never delivered a record. The platform team
  answers that orders has used the same broker for a year.
requirements:
  - place: pod:streams/orders
  - place: pod:billing/invoices
outcome: advertised-unresolvable
hints:
  - Run kcat -b $BOOTSTRAP_SERVERS -L in each of the two pods. Which address are they handed?
  - Look that name up with getent hosts in both pods, and compare their /etc/resolv.conf.
  - A short name is completed with the namespace of the pod that asks. Advertise one that needs no completing.
explanation: >-
  The broker advertises kafka:9092. A pod's resolver completes a short name with the pod's own namespace,
  so in billing it means a Service that does not exist. The full name in the bootstrap address is used
  only for the first connection. The pod's full name under the headless Service works in every namespace,
  and gives each broker its own name when the cluster grows.
edits:
  - {from: "INTERNAL://kafka:9092", to: "INTERNAL://kafka-0.brokers.streams.svc.cluster.local:9092"}
