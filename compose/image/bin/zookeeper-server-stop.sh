#!/bin/sh
pkill -f '^java .*\.QuorumPeerMain ' || { echo 'No ZooKeeper server is running here.'; exit 1; }
