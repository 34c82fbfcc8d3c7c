"""The steps, verdicts and advice of a predicted Trace. A cause's own words are in `causes`."""

# Steps that pass
CERTIFICATES_UNCHECKED = "certificates are not checked"
CREDENTIALS_UNCHECKED = "credentials are not checked"
BROKER_LIST = "{brokers} on listener {listener}"
RIGHT_BROKER = "it is broker {id}"
ANY_OF_SEVERAL = "that leads to any of several pods, so {broker} may answer for {expected}"
NAME_MAY_BE_MISSING = "only the running cluster knows if the certificate of {broker} covers {host}"

# Verdicts
ALL_WELL = "Every broker answers at the address that {listener} advertises."
AT_BOOTSTRAP = "Bootstrap at {address}: {detail}."
AT_BROKER = "The client is sent to {address}: {detail}."
NO_WAY_IN = "No way in: {detail}."

# Advice
REMEDY_AT = "{origin}: {remedy}"
DECIDED_AT = "{origin}: {setting} decides what {listener} advertises."
THIS_ENTRY = "this entry"
CROSSED = "{address} is {detail}. {remedy}"
CUT_OFF = "Brokers cannot reach {broker}: {why}."
DOCTOR_CHECKS = "`listenerlab doctor` checks certificates and credentials."
WORKS = "From {place}, {address} works."
WORKS_WITH = "From {place}, {address} works with {protocol}."
NOTHING_WORKS = "No listener is known to work from {place}. Advertise one that it can reach."

# Docker Engine against Docker Desktop
DOCKERS = {"docker": "Docker Engine", "desktop": "Docker Desktop"}
DEPENDS = (
    "That depends on which Docker runs it. On Docker Engine: {engine} On Docker Desktop: {desktop}"
)
ON_DESKTOP = "That is so on Docker Engine. On Docker Desktop: {desktop}"
ENOUGH = "It gets as far as it needs to."
