apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clientConnection: { kubeconfig: /run/keys/admin.conf }
clusterCIDR: 10.244.0.0/16
mode: iptables
iptables: { minSyncPeriod: 100ms }
# Zero leaves each of these as it is. The size of the conntrack table is the whole kernel's.
conntrack: { maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s }
oomScoreAdj: 0
