"""What `check` says about Kubernetes. A name in _REMEDY is a next step."""

# What it takes for granted
NAMESPACE_TAKEN = "Objects that name no namespace are in {namespace}. See --namespace."
DEFINED_AGAIN = "{origin}: this {kind} {name} takes the place of the one at {earlier}."
