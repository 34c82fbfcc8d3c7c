apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  x509: { clientCAFile: /run/keys/ca.crt }
clusterDNS: [10.96.0.10]
clusterDomain: cluster.local
resolvConf: "" # Pods get none of the search domains of the reader's machine.
podLogsDir: /var/lib/node/pod-logs

oomScoreAdj: 0
failSwapOn: false
# The engine limits the node as a whole, and the disk is the reader's to manage.
cgroupsPerQOS: false
enforceNodeAllocatable: []
localStorageCapacityIsolation: false
imageGCHighThresholdPercent: 100
evictionHard: { nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0% }
