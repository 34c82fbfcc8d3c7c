"""`check` on a rendered chart, against a small Compose file."""

import tempfile
from pathlib import Path

from bench_check import FILE, _process
from harness import Figure, medians, seconds

from listenerlab.stack.paths import COMPOSE

LINES = 5_000
_LABELS = """\
app.kubernetes.io/name: {name}
app.kubernetes.io/instance: shop
app.kubernetes.io/version: "1.4.2"
app.kubernetes.io/managed-by: Helm
helm.sh/chart: shop-1.4.2"""
_HEAD = """\
---
# Source: shop/charts/{name}/templates/{kind}.yaml
apiVersion: {api}
kind: {kind}
metadata:
  name: {name}
  namespace: shop
  labels:
    {labels}
"""
_PROBE = """\
          {probe}Probe:
            httpGet:
              path: /health
              port: http
            periodSeconds: 10
            failureThreshold: 3
"""
# What each application of an umbrella chart brings, by kind and API.
_BODIES = {
    ("ServiceAccount", "v1"): "automountServiceAccountToken: false\n",
    ("ConfigMap", "v1"): "data:\n  KAFKA_BOOTSTRAP_SERVERS: kafka.streams.svc:9092\n"
    + "".join(f'  OPTION_{n}: "{n}"\n' for n in range(10)),
    ("Service", "v1"): """\
spec:
  selector:
    app.kubernetes.io/name: {name}
  ports:
    - name: http
      port: 80
      targetPort: http
""",
    ("PodDisruptionBudget", "policy/v1"): """\
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: {name}
""",
    ("Deployment", "apps/v1"): """\
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: {name}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: {name}
      annotations:
        prometheus.io/scrape: "true"
    spec:
      serviceAccountName: {name}
      securityContext:
        fsGroup: 1001
        runAsNonRoot: true
      containers:
        - name: {name}
          image: shop/{name}:1.4.2
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          envFrom:
            - configMapRef:
                name: {name}
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: DATABASE_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: {name}
                  key: password
          ports:
            - name: http
              containerPort: 8080
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 100m
              memory: 256Mi
"""
    + "".join(_PROBE.format(probe=each) for each in ("liveness", "readiness")),
}


def chart():
    """The chapter's three brokers, and as many applications that use them as fill the lines."""
    names = ("brokers-outside", "shared-port", "own-ports")
    text = "---\n".join((COMPOSE / "kubernetes" / f"{each}.yaml").read_text() for each in names)
    number = 0
    while text.count("\n") < LINES:
        name, number = f"app-{number}", number + 1
        labels = _LABELS.format(name=name).replace("\n", "\n    ")
        for (kind, api), body in _BODIES.items():
            text += _HEAD.format(name=name, kind=kind, api=api, labels=labels)
            text += body.format(name=name)
    return text


def run():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "rendered.yaml")).write_text(chart())
        large, small = medians(
            lambda: seconds(lambda: _process(path)),
            lambda: seconds(lambda: _process(FILE)),
            rounds=21,
        )
    what = f"check on a rendered chart of {LINES:,} lines"
    yield Figure(what, large, "s", small, "check on a small Compose file", at_most=2)
