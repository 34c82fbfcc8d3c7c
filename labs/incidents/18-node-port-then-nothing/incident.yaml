title: The node port answers, then nothing
level: medium
area: Kubernetes
chapter: 11e-kubernetes
story: >-
  The cluster has been opened to the analysts, whose laptops are outside Kubernetes. They were told to
  use node1.example.test:30092. That port answers, and their tools list both brokers and every topic,
  but nobody has read a record yet. The pods have no trouble.
requirements:
  - place: pod:streams/orders
  - place: laptop
    bootstrap: node1.example.test:30092
    may_dial: [node1.example.test, 198.51.100.10]
outcome: advertised-unresolvable
hints:
  - Run kcat -b node1.example.test:30092 -L from the laptop. Whose addresses are those?
  - A broker answers with the addresses of the listener that the connection arrived on. Try port 31000.
  - A Service with no targetPort leads to the pod's port of the same number. Send 30092 to EXTERNAL.
explanation: >-
  The listener EXTERNAL and each broker's own node port were right. But the Service kafka-bootstrap led to
  port 9092 of the pods, which is the listener INTERNAL. A client that comes in there is handed INTERNAL's
  addresses, and only the cluster's DNS knows those names.
edits:
  - {from: "{port: 9092, nodePort: 30092}", to: "{port: 9092, targetPort: 9094, nodePort: 30092}"}
