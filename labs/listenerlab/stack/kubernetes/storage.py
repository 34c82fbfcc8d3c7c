"""What a cluster's provisioner would do: each claim gets a folder on the node."""

from listenerlab.stack.kubernetes.node import Node, Resource


def provide(node: Node, claims: list[Resource]) -> None:
    for claim in claims:
        about, spec = claim["metadata"], claim["spec"]
        if "volumeName" not in spec:
            folder = f"/var/lib/node/volumes/{about['uid']}"
            node.call("install", "-d", "-m", "777", folder)
            volume = {
                "apiVersion": "v1",
                "kind": "PersistentVolume",
                "metadata": {"name": f"pvc-{about['uid']}"},
                "spec": {
                    "capacity": spec["resources"]["requests"],
                    "accessModes": spec["accessModes"],
                    "storageClassName": spec.get("storageClassName", ""),
                    "claimRef": {key: about[key] for key in ("namespace", "name", "uid")},
                    "hostPath": {"path": folder},
                },
            }
            node.create([volume])
