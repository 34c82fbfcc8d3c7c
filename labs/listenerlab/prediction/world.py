"""Starts every node on paper: which of them run, and which form a cluster."""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import Any

from listenerlab.catalogue import connections, start_up
from listenerlab.catalogue.unknowns import explained
from listenerlab.deployment import Deployment
from listenerlab.kafka.keys import ADVERTISED, LISTENERS, QUORUM_SERVERS, SEEDS, VOTERS, ZOOKEEPER
from listenerlab.kafka.listener import Listener
from listenerlab.networks.network import Dial, End, Socket
from listenerlab.prediction.node import Node
from listenerlab.prediction.readiness import find_deadlocks
from listenerlab.trace import Address, Unknown

_PEER = re.compile(r"(?:[^@/]*(?:@|://))?\[?([^/\s\]]+?)\]?(?::([0-9]{1,5}))?(/\S*)?")


class World:
    """A deployment once everything has had its chance to start."""

    def __init__(self, deployment: Deployment, host_address: str | None = None) -> None:
        self.deployment = deployment
        self.host_address = host_address
        self.network = deployment.network(host_address)
        self.nodes = {
            service.name: Node(service, service.broker)
            for service in deployment.services.values()
            if service.broker and service.active
        }
        self.rounds: dict[Hashable, Any] = {}
        """For `attempt`, which makes the same round of the brokers for many clients."""
        self.partial: set[str] = set()
        """The nodes that rely on a controller or ZooKeeper outside the file."""
        for node in self.nodes.values():
            self._open_sockets(node)
        self.clusters = self._group()
        self.cluster_of = {node.name: cluster for cluster in self.clusters for node in cluster}
        for cluster in self.clusters:
            self._register(cluster)
            in_kraft = [node for node in cluster if node.valid and node.config.roles]
            self._elect(in_kraft)
            if deployment.layout.cluster:
                find_deadlocks(self, in_kraft)
        self.troubled = {
            cluster[0].name: [n for n in cluster if n.refusal or not n.valid]
            for cluster in self.clusters
        }
        """For each cluster, by its first node, those that stop or cannot be read."""

    def reached(self, dial: Dial) -> tuple[Node, Listener]:
        """Whose socket a dial has ended at."""
        assert dial.socket
        node = self.nodes[dial.socket.service]
        listener = node.listener(dial.socket.name)
        assert listener
        return node, listener

    def brokers_with(self, node: Node) -> list[Node]:
        """The brokers of a node's cluster."""
        return [each for each in self.cluster_of[node.name] if each.is_broker]

    def _open_sockets(self, node: Node) -> None:
        if rival := self.network.rival(node.service):
            other, port = rival
            # Either may lose the race. We blame the later of two brokers.
            if not other.listens or other.origin[:2] < node.service.origin[:2]:
                problem = start_up.PUBLISHED_TWICE.format(other=other.name, port=port.published[0])
                node.refusal = problem.at(port.origin)
        if node.broker.opaque:  # It may bind any port.
            self.network.listen(Socket(node.name, "", "", None))
        for listener in node.listeners:
            self._bind(node, listener)
        if node.valid and node.is_broker:
            own = self.network.hostname(node.place)
            for each in node.config.advertised_to_clients:
                bound = node.listener(each.name)
                number = bound.port if each.port == 0 and bound else each.port
                node.advertised[each.name] = Address(each.host or own, number or 0)

    def _bind(self, node: Node, listener: Listener) -> None:
        name, host, port = listener.name, listener.host, listener.port
        opens, why = self.network.listen(Socket(node.name, name, host, port))
        if opens:
            return
        problem = start_up.BINDS_BUT.format(name=name, address=listener.address, why=why)
        if opens is False:
            node.refuse(problem, LISTENERS, subject=name)
            return
        if unknown := Unknown.within(host):
            problem = problem._replace(remedy=explained(unknown)[1])
        node.doubt = node.doubt or node.config.blame(problem, LISTENERS, subject=name)

    def _peers(self, node: Node, *keys: str) -> list[tuple[Address, str]]:
        """Read loosely, so that a node that is refused still counts as one of its cluster."""
        entries = (entry for key in keys for entry in (node.config.raw(key) or "").split(","))
        matches = filter(None, (_PEER.fullmatch(entry.strip()[:300]) for entry in entries))
        return [(Address(m[1], int(m[2] or 2181)), (m[3] or "").rstrip("/")) for m in matches]

    def _group(self) -> list[list[Node]]:
        leaders: dict[object, object] = {}

        def find(member: object) -> object:
            while leaders.setdefault(member, member) != member:
                leaders[member] = leaders[leaders[member]]
                member = leaders[member]
            return member

        for node in self.nodes.values():
            keys = [ZOOKEEPER] if node.uses_zookeeper else [VOTERS, QUORUM_SERVERS, SEEDS]
            peers = self._peers(node, *keys)
            for address, _ in peers:
                target = self.network.dial(node.place, address).service or address
                peer = (target, peers[-1][1]) if node.uses_zookeeper else target
                leaders[find(peer)] = find(node.name)
        groups = defaultdict(list)
        for node in self.nodes.values():
            groups[find(node.name)].append(node)
        return list(groups.values())

    def _register(self, cluster: list[Node]) -> None:
        holders: dict[object, Node] = {}
        for position, node in enumerate(node for node in cluster if node.valid):
            if node.id < 0:
                node.id = position if node.broker.is_redpanda else 1001 + position
            if node.uses_zookeeper:
                self._find_zookeeper(node)
            if (first := holders.setdefault(node.id, node)) is not node:
                problem = start_up.SAME_ID.format(other=first.name, id=node.id)
                node.refuse(problem, "node.id", "broker.id")
            for name, address in node.advertised.items() if node.uses_zookeeper else ():
                # Kafka compares only host and port, whatever the two listeners are called.
                if address.is_known and (first := holders.setdefault(address, node)) is not node:
                    problem = start_up.SAME_ADDRESS.format(other=first.name, address=address)
                    keys = (ADVERTISED, "advertised.host.name", LISTENERS)
                    node.refuse(problem, *keys, subject=name)

    def _elsewhere(self, node: Node, key: str, address: Address, dial: Dial) -> bool:
        """Whether an address leads out of the file, where we take on trust that all is well."""
        if unknown := Unknown.within(address.host):
            node.doubt = node.doubt or node.config.undecided(key, unknown).problem
        if dial.service:
            return dial.end is End.UNKNOWN
        # A port of the host may be served by something that the file does not show.
        outside = dial.end in (End.UNKNOWN, End.REFUSED) or self.network.may_be_unseen(address.host)
        if outside:
            self.partial.add(node.name)
        return outside

    def _find_zookeeper(self, node: Node) -> None:
        dials = [(a, self.network.dial(node.place, a)) for a, _ in self._peers(node, ZOOKEEPER)]
        found = [d.end is End.OTHER or self._elsewhere(node, ZOOKEEPER, a, d) for a, d in dials]
        if dials and not any(found):
            address, dial = dials[0]
            problem = start_up.ZOOKEEPER_NOT_THERE.format(address=address, detail=dial.detail)
            node.refuse(problem, ZOOKEEPER)

    def _elect(self, nodes: list[Node]) -> None:
        """Any voter may become the leader, so a node is safe only if it reaches all that run."""
        down = {name for name, node in self.nodes.items() if node.refusal}
        misses = {node: self._missed_voters(node, down) for node in nodes if not node.refusal}
        running = {node.id for node in misses if "controller" in node.config.roles}

        def majority(node: Node) -> bool:
            return 2 * len(misses[node]) < max(len(node.config.voters), 1)

        leaderless = bool(running) and not any(majority(n) for n in misses if n.id in running)
        for node, missed in misses.items():
            if not missed:
                continue
            miss = next(iter(missed.values()))
            keys = (VOTERS, QUORUM_SERVERS)
            if (
                leaderless
                or len(missed) >= len(node.config.voters)
                or not (running or majority(node))
            ):
                node.refuse(start_up.NO_MAJORITY.format(miss=miss), *keys)
            elif running & set(missed):
                problem = start_up.NEEDS_ANOTHER_LEADER.format(miss=miss)
                node.doubt = node.doubt or node.config.blame(problem, *keys)

    def _missed_voters(self, node: Node, down: set[str]) -> dict[int | None, str]:
        config = node.config
        if config.voters:
            missed = (
                (n, self._miss(node, n, address, down)) for n, address in config.voters.items()
            )
            return {number: why for number, why in missed if why}
        # A dynamic quorum needs one way in, and a controller may be its own.
        reasons = [self._miss(node, None, address, down) for address in config.quorum_servers]
        return {None: reasons[0]} if all(reasons) and "controller" not in config.roles else {}

    def _miss(self, node: Node, number: int | None, address: Address, down: set[str]) -> str:
        who = start_up.THE_CONTROLLER if number is None else start_up.VOTER.format(id=number)
        if address.host == "0.0.0.0":
            return start_up.VOTER_IS_WILDCARD.format(who=who)
        dial = self.network.dial(node.place, address)
        if number is not None and dial.rivals:  # Which of them answers is a matter of chance.
            ends = (self.nodes.get(each.service or "") for each in (dial, *dial.rivals))
            dial = dial.at_worst(next((n.name for n in ends if n and n.id == number), ""))
        peer = self.nodes.get(dial.service or "")
        if peer and peer.name in down:
            return start_up.VOTER_IS_DOWN.format(who=who, peer=peer.name)
        if peer and not peer.valid:
            return ""
        if not (peer and dial.socket):
            own = number == node.id and dial.end in (End.REFUSED, End.UNRESOLVED)
            if not own and self._elsewhere(node, VOTERS, address, dial):
                return ""
            return start_up.VOTER_NOT_THERE.format(who=who, address=address, detail=dial.detail)
        if dial.socket.name not in peer.config.controller_names or number not in (None, peer.id):
            return start_up.VOTER_IS_ANOTHER.format(who=who, address=address, detail=dial.detail)
        if dial.is_guarded:
            problem = start_up.VOTER_GUARDED.format(who=who, doubt=dial.doubt, remedy=dial.remedy)
            node.doubt = node.doubt or node.config.blame(problem, VOTERS, QUORUM_SERVERS)
        ids = {node.broker.cluster_id, peer.broker.cluster_id}
        if len(ids) > 1 and None not in ids:
            return start_up.VOTER_OF_OTHER_CLUSTER.format(who=who, peer=peer.name)
        return ""

    @cached_property
    def cut_off(self) -> dict[str, tuple[Node, str]]:
        """Brokers whose inter-broker address fails: one peer for whom it does, and why."""
        found = {}
        for cluster in self.clusters:
            brokers = [
                n for n in cluster if n.advertised and not (n.refusal or n.broker.is_redpanda)
            ]
            for target in brokers:
                for peer in [each for each in brokers if each is not target] + [target]:
                    if why := self._peer_failure(peer, target):
                        found[target.name] = (peer, why)
                        break
        return found

    def _peer_failure(self, peer: Node, target: Node) -> str:
        name, protocol = peer.config.inter_broker
        if name not in target.advertised:
            return connections.NOT_ADVERTISED.format(name=name)
        address = target.advertised[name]
        dial = self.network.dial(peer.place, address).at_worst(target.name)
        if dial.end is End.UNKNOWN:
            return ""
        if not dial.socket:
            return connections.LEADS_NOWHERE.format(name=name, address=address, detail=dial.detail)
        node, listener = self.reached(dial)
        if node is target and listener in node.client_listeners and listener.protocol == protocol:
            return ""
        return connections.LEADS_ELSEWHERE.format(name=name, address=address, detail=dial.detail)
