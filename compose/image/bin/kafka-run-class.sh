#!/bin/bash
# Runs a class from Kafka's jars. The variables are the ones that Kafka's own scripts read.

# The lab's JVMs live for minutes, so they are tuned to start quickly and stay small.
heap='-Xms64m -Xmx256m'
tuned='-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Dlog4j2.disableJmx=true'
[[ -e /opt/kafka/cds/kafka.jsa ]] && tuned+=' -XX:SharedArchiveFile=/opt/kafka/cds/kafka.jsa'
# Scala's lambdas are not in that archive, and verifying them slows each start.
tuned+=' -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote'
logging=/opt/kafka/config/tools-log4j
if [[ -n ${LAB_NODE:-} ]]; then
  logging=/opt/kafka/config/log4j
  # A young generation of this size takes a whole start in a few collections.
  heap='-Xms96m -Xmx256m -Xmn40m'
  # Containers come and go, so a node must not remember a peer's address, or its absence, for long.
  tuned+=' -Dsun.net.inetaddr.ttl=1 -Dsun.net.inetaddr.negative.ttl=0'
fi
if compgen -G '/opt/kafka/libs/reload4j-*' > /dev/null; then
  logging=-Dlog4j.configuration=file:$logging.properties
else
  logging=-Dlog4j2.configurationFile=${logging}2.yaml
fi

# The class-data archive is valid for one order of jars only, and Java's own wildcard has none.
classpath=$(printf '%s:' /opt/kafka/libs/*.jar)
exec java ${KAFKA_HEAP_OPTS:-$heap} ${KAFKA_JVM_PERFORMANCE_OPTS:-$tuned} \
  ${KAFKA_LOG4J_OPTS:-$logging} ${KAFKA_OPTS:-} -cp "${classpath%:}" "$@"
