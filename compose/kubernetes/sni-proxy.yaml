# A proxy that passes each TLS connection to the broker that its first message names.
# In your DNS, bootstrap.example.test and kafka-N.example.test must lead to a node.

# HAProxy looks a name up once. A Service keeps its address when its pod is replaced.
apiVersion: v1
kind: Service
metadata:
  name: tls
  namespace: streams
spec:
  selector: {app: kafka}
  ports:
    - {port: 9096}
---
apiVersion: v1
kind: Service
metadata:
  name: tls-0
  namespace: streams
spec:
  selector: {statefulset.kubernetes.io/pod-name: kafka-0}
  ports:
    - {port: 9096}
---
apiVersion: v1
kind: Service
metadata:
  name: tls-1
  namespace: streams
spec:
  selector: {statefulset.kubernetes.io/pod-name: kafka-1}
  ports:
    - {port: 9096}
---
apiVersion: v1
kind: Service
metadata:
  name: tls-2
  namespace: streams
spec:
  selector: {statefulset.kubernetes.io/pod-name: kafka-2}
  ports:
    - {port: 9096}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: proxy
  namespace: streams
data:
  haproxy.cfg: |
    global
        maxconn 200

    defaults
        mode tcp
        timeout connect 2s
        # Longer than the 10 minutes after which a broker closes an idle connection.
        timeout client 11m
        timeout server 11m

    frontend kafka
        bind :8443
        tcp-request inspect-delay 5s
        tcp-request content accept if { req.ssl_hello_type 1 }
        use_backend any if { req.ssl_sni -i bootstrap.example.test }
        use_backend kafka-0 if { req.ssl_sni -i kafka-0.example.test }
        use_backend kafka-1 if { req.ssl_sni -i kafka-1.example.test }
        use_backend kafka-2 if { req.ssl_sni -i kafka-2.example.test }

    backend any
        server any tls:9096
    backend kafka-0
        server kafka-0 tls-0:9096
    backend kafka-1
        server kafka-1 tls-1:9096
    backend kafka-2
        server kafka-2 tls-2:9096
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: proxy
  namespace: streams
spec:
  selector:
    matchLabels: {app: proxy}
  template:
    metadata:
      labels: {app: proxy}
    spec:
      containers:
        - name: haproxy
          image: haproxy:lts
          command: [haproxy, -f, /config/haproxy.cfg]
          volumeMounts:
            - {name: config, mountPath: /config}
          readinessProbe:
            tcpSocket: {port: 8443}
            periodSeconds: 1
      volumes:
        - name: config
          configMap: {name: proxy}
---
apiVersion: v1
kind: Service
metadata:
  name: proxy
  namespace: streams
spec:
  type: NodePort
  selector: {app: proxy}
  ports:
    - {port: 8443, targetPort: 8443, nodePort: 30443}
