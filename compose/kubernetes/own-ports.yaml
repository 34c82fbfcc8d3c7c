# A node port for each broker's listener EXTERNAL.
apiVersion: v1
kind: Service
metadata:
  name: external-0
  namespace: streams
spec:
  type: NodePort
  selector: {statefulset.kubernetes.io/pod-name: kafka-0}
  ports:
    - {port: 9094, targetPort: 9094, nodePort: 31000}
---
apiVersion: v1
kind: Service
metadata:
  name: external-1
  namespace: streams
spec:
  type: NodePort
  selector: {statefulset.kubernetes.io/pod-name: kafka-1}
  ports:
    - {port: 9094, targetPort: 9094, nodePort: 31001}
---
apiVersion: v1
kind: Service
metadata:
  name: external-2
  namespace: streams
spec:
  type: NodePort
  selector: {statefulset.kubernetes.io/pod-name: kafka-2}
  ports:
    - {port: 9094, targetPort: 9094, nodePort: 31002}
