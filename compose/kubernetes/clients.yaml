# Two idle pods that stand for your applications: one beside the brokers, and one in another
# namespace. Outside the lab, give them an image that has a Kafka client, or install kcat in them.

apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: Pod
metadata:
  name: app
  namespace: streams
spec:
  terminationGracePeriodSeconds: 1
  containers:
    - name: app
      image: debian:12-slim
      command: [sleep, infinity]
---
apiVersion: v1
kind: Pod
metadata:
  name: app
  namespace: shop
spec:
  terminationGracePeriodSeconds: 1
  containers:
    - name: app
      image: debian:12-slim
      command: [sleep, infinity]
