"""A Trace's metadata, laid out as `kcat -L` lays it out."""

from listenerlab.catalogue.text import printable
from listenerlab.trace import Metadata, Stage, Topic, Trace


def render(trace: Trace, *, topics: bool = True) -> str:
    """The listing. kcat's "(controller)" mark is left out: under KRaft it falls at random."""
    if trace.metadata is None:
        return "No metadata: the client never got that far."
    answered = (s.address for s in trace.steps if s.stage == Stage.METADATA and s.broker is None)
    source = next(answered, trace.bootstrap[0])
    lines = [f"Metadata for all topics (from {source}):", *_brokers(trace.metadata)]
    if topics and not trace.predicted:  # No file says which topics there will be.
        lines.append(f" {len(trace.metadata.topics)} topics:")
        lines += [line for topic in trace.metadata.topics for line in _topic(topic)]
    return "\n".join(map(printable, lines))


def _brokers(metadata: Metadata) -> list[str]:
    return [
        f" {len(metadata.brokers)} brokers:",
        *(f"  broker {b.id} at {b.address.host}:{b.address.port}" for b in metadata.brokers),
    ]


def _topic(topic: Topic) -> list[str]:
    error = f" {topic.error}" if topic.error else ""
    lines = [f'  topic "{topic.name}" with {len(topic.partitions)} partitions:{error}']
    for p in sorted(topic.partitions, key=lambda p: p.id):
        replicas, isr = (",".join(map(str, ids)) for ids in (p.replicas, p.isr))
        error = f", {p.error}" if p.error else ""
        lines.append(
            f"    partition {p.id}, leader {p.leader}, replicas: {replicas}, isrs: {isr}{error}"
        )
    return lines
