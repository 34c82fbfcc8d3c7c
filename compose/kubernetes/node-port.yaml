# A node port that leads to port 9092 of any broker.
apiVersion: v1
kind: Service
metadata:
  name: way-in
  namespace: streams
spec:
  type: NodePort
  selector: {app: kafka}
  ports:
    - {port: 9092, targetPort: 9092, nodePort: 30092}
