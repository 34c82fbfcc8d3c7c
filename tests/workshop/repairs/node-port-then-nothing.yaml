right:
  - name: the Service's own port is that of EXTERNAL
    lab: true
    edits:
      - {from: "{port: 9092, nodePort: 30092}", to: "{port: 9094, nodePort: 30092}"}
  - name: the node is advertised by its name
    solved: true
    edits:
      - {from: "EXTERNAL://$(HOST_IP)", to: "EXTERNAL://node1.example.test"}
  - name: the node is advertised by its address
    solved: true
    edits:
      - {from: "EXTERNAL://$(HOST_IP)", to: "EXTERNAL://198.51.100.10"}
wrong:
  - name: INTERNAL advertises shorter names
    lab: true
    says: "From laptop, via node1.example.test:30092: advertised-unresolvable"
    edits:
      - {from: ".brokers.streams.svc.cluster.local:9092", to: ".brokers.streams:9092"}
  - name: the Service leads to the controllers
    says: From laptop
    edits:
      - {from: "{port: 9092, nodePort: 30092}", to: "{port: 9093, nodePort: 30092}"}
  - name: a name that nobody has registered is advertised
    solved: true
    says: From laptop
    edits:
      - {from: "EXTERNAL://$(HOST_IP)", to: "EXTERNAL://kafka.example.test"}
  - name: a broker is dropped
    solved: true
    says: The broker kafka-1 is gone
    edits:
      - {from: "replicas: 2", to: "replicas: 1"}
