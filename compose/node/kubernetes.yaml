# One Kubernetes node, and a laptop outside its cluster. `Kubernetes()` starts it.
# Unlike the files in compose/, this one serves only the lab. At work, use kind or a real cluster.
services:
  node:
    image: listenerlab:kubernetes
    hostname: node1.example.test
    command: [/opt/node/bin/node-run]
    environment:
      NODE_ADDRESS: 198.51.100.10
      KUBECONFIG: /run/keys/admin.conf
      KUBECACHEDIR: /run/kubectl
    cgroup: private
    # The last three are Docker's defaults, which pods expect and Podman leaves out.
    cap_add: [SYS_ADMIN, NET_ADMIN, SYS_PTRACE, AUDIT_WRITE, MKNOD, NET_RAW]
    # The default profiles forbid the mounts and the pivot_root with which a container is made.
    security_opt: [seccomp=unconfined, apparmor=unconfined, label=disable]
    tmpfs: ["/run:exec"]
    volumes:
      - state:/var/lib/node
      - kubeconfig:/etc/kubeconfig
    ports: ["127.0.0.1::6443"]
    networks:
      office:
        ipv4_address: 198.51.100.10
        aliases: [node1.example.test]

  laptop:
    image: listenerlab:kubernetes
    command: [/opt/node/bin/laptop-run]
    environment:
      KUBECONFIG: /etc/kubeconfig/config
    working_dir: /root/manifests
    cap_add: [NET_ADMIN]
    volumes:
      - kubeconfig:/etc/kubeconfig
    networks:
      office:
        ipv4_address: 198.51.100.20

networks:
  office:
    ipam:
      config: [{ subnet: 198.51.100.0/24 }]

volumes:
  state:
  kubeconfig:
