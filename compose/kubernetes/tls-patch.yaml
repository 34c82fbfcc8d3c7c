# Adds the listener TLS to brokers-outside.yaml. Give it to `kubectl patch --patch-file`.
# The Secret broker-tls must have a file broker.pem, with a key and its certificate.
spec:
  template:
    spec:
      containers:
        - name: kafka
          env:
            - name: KAFKA_LISTENERS
              value: "INTERNAL://:9092,CONTROLLER://:9093,EXTERNAL://:9094,\
                LOCAL://127.0.0.1:9095,TLS://:9096"
            - name: KAFKA_ADVERTISED_LISTENERS
              value: "INTERNAL://$(POD_NAME).brokers.streams.svc.cluster.local:9092,\
                EXTERNAL://$(HOST_IP):3100$(KAFKA_NODE_ID),\
                LOCAL://localhost:1909$(KAFKA_NODE_ID),\
                TLS://$(POD_NAME).example.test:30443"
            - name: KAFKA_LISTENER_SECURITY_PROTOCOL_MAP
              value: "INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT,EXTERNAL:PLAINTEXT,\
                LOCAL:PLAINTEXT,TLS:SSL"
            - {name: KAFKA_SSL_KEYSTORE_TYPE, value: PEM}
            - {name: KAFKA_SSL_KEYSTORE_LOCATION, value: /etc/kafka/secrets/broker.pem}
          volumeMounts:
            - {name: tls, mountPath: /etc/kafka/secrets, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: broker-tls}
