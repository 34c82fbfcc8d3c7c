# One node port for the listener EXTERNAL of all the brokers.
apiVersion: v1
kind: Service
metadata:
  name: external
  namespace: streams
spec:
  type: NodePort
  selector: {app: kafka}
  ports:
    - {port: 9094, targetPort: 9094, nodePort: 30094}
