# A broker with no settings of its own, for a quick test.
apiVersion: v1
kind: Pod
metadata:
  name: solo
  namespace: streams
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers:
    - name: kafka
      image: apache/kafka:4.4.0
