apiVersion: v2
name: belfry
description: An authoritative NPC schedule server, as one shard or as one for each zone of a world
version: 0.1.0
appVersion: 0.1.0
# From this version ReadWriteOncePod is stable.
kubeVersion: ">=1.29.0-0"
