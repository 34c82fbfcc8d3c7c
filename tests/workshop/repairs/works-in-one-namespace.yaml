right:
  - name: the Service is advertised with its namespace
    lab: true
    edits:
      - {from: "INTERNAL://kafka:9092", to: "INTERNAL://kafka.streams:9092"}
  - name: billing gets a Service of that name
    lab: true
    add: |
      apiVersion: v1
      kind: Service
      metadata: {name: kafka, namespace: billing}
      spec: {type: ExternalName, externalName: kafka.streams.svc.cluster.local}
wrong:
  - name: the short name of the pod is advertised
    lab: true
    says: "From pod:billing/invoices, via kafka.streams.svc.cluster.local:9092: advertised-unresolvable"
    edits:
      - {from: "INTERNAL://kafka:9092", to: "INTERNAL://kafka-0.brokers:9092"}
  - name: the client gets a host alias
    lab: true
    says: the hosts file there lists kafka
    edits:
      - from: "name: kafka, namespace: streams}\nspec:\n  selector"
        to: "name: kafka, namespace: streams}\nspec:\n  clusterIP: 10.96.0.50\n  selector"
      - from: "      containers:\n        - name: invoices"
        to: "      hostAliases: [{ip: 10.96.0.50, hostnames: [kafka]}]\n      containers:\n        - name: invoices"
  - name: the client searches the other namespace
    says: invoices has another dnsConfig
    edits:
      - from: "      containers:\n        - name: invoices"
        to: "      dnsConfig: {searches: [streams.svc.cluster.local]}\n      containers:\n        - name: invoices"
  - name: the client moves in with the broker
    says: invoices has left the namespace billing
    edits:
      - {from: "name: invoices, namespace: billing", to: "name: invoices, namespace: streams"}
  - name: the client is scaled to nothing
    says: invoices is gone
    edits:
      - {from: "namespace: billing}\nspec:\n", to: "namespace: billing}\nspec:\n  replicas: 0\n"}
  - name: the client runs something else
    says: runs another command
    edits:
      - {from: "[sleep, infinity]", to: "[sh, -c, sleep infinity]"}
  - name: a proxy is put in billing
    says: relay was added
    add: |
      apiVersion: v1
      kind: Pod
      metadata: {name: relay, namespace: billing}
      spec:
        containers:
          - {name: relay, image: alpine/socat, args: ["TCP-LISTEN:9092,fork", "TCP:kafka.streams:9092"]}
  - name: a proxy is put beside the client
    says: invoices has a container that was not there
    edits:
      - from: "        - name: invoices\n"
        to: "        - {name: relay, image: alpine/socat}\n        - name: invoices\n"
