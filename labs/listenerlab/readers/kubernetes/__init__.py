"""Kubernetes manifests, as pods and Services. `assembly.assemble` is the way in."""
