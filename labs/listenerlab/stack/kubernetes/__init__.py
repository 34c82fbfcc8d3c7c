"""A real Kubernetes cluster of one node, in a container on the lab's engine."""
