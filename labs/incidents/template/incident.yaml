# The ticket for compose.yaml, which is the broken stack. Readers get a copy of every file in this
# folder except this one. After each change, run: listenerlab incident check FOLDER
# For Kubernetes, put a manifest.yaml in place of compose.yaml. docs/workshop.md says what differs.
format: 1

# The symptom, as somebody would report it. Do not name the cause.
title: Orders stopped after we tidied the Compose file
story: >-
  Yesterday somebody gave the services clearer names. Since then, orders lists the topics but cannot
  produce. Programs on the host have no trouble.
level: easy  # easy, medium or hard
area: Docker

# The clients that must produce and consume after the repair. A place is a service, or host.
requirements:
  - place: orders  # With no bootstrap, it uses its BOOTSTRAP_SERVERS, which the reader may change.
  - place: host
    bootstrap: localhost:9092
    # settings: {security.protocol: SSL, ssl.ca.location: /trust/ca.pem}
    # may_dial: [localhost, "*.shop.test"]  # The only hosts that it could use in real life.
    # command: kcat -b localhost:9092 -L  # A job that must succeed there too.

# How the first client fails before the repair. `incident check` tells you if this is wrong.
outcome: advertised-unresolvable

# One is shown at a time. The first says where to look, and the last says what to change.
hints:
  - Run kcat -b kafka:29092 -L from orders. Which address is it handed?
  - Run getent hosts from orders, with the name in that address.
  - A service's name is its host name, and the broker's settings still have the old one.

# The solution: the cause, and your own fix as text replacements. Any other real fix passes too.
explanation: >-
  The service was renamed from broker to kafka, but DOCKER still advertises the old name, which no
  longer resolves.
edits:
  - {from: "DOCKER://broker:29092", to: "DOCKER://kafka:29092"}

# The rest is optional. Each rule is shown to the reader with the ticket.
# brokers: 1  # How many each client must find. The default is all of them.
# taken_ports: [29092]  # Ports of the host that no service may publish.
# keep:  # Parts of compose.yaml that must not change.
#   - {path: services.kafka.image, rule: The broker stays on this version.}
# checks:  # Commands that must succeed after the repair.
#   - {place: orders, command: getent hosts kafka, rule: The name kafka must still resolve.}
# allow: [new-services, network-moves, client-commands]  # These changes are otherwise refused.
