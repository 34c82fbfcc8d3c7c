"""The names that compose/node/kubernetes.yaml gives the lab's Kubernetes node and its laptop."""

LAPTOP = "laptop"
NODE_NAME = "node1.example.test"
NODE_ADDRESS = "198.51.100.10"
