image:
  # Where you have pushed the image that deploy/Dockerfile builds.
  repository: belfry
  tag: ""  # The chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: []

world:
  # The content's folder, in the image or in the volume below.
  path: /usr/share/belfry/bellwick
  # Any source of a volume, to be mounted at `path`, such as {configMap: {name: my-town}}.
  volume: {}

# With none, one shard runs the whole world. Each has:
#   name                 of its StatefulSet and Service, after the release's
#   zone                 the content's name for it, if that is another
#   host                 the name by which clients reach it, if not that of its Service
#   serviceAnnotations   on top of service.annotations
#   resources            in place of those below
#   storageSize          in place of storage.size
zones: []

etcd:
  # HOST:PORT of each member. Zones need them. The chart runs no etcd.
  endpoints: []
  prefix: /belfry/
  # A Secret with ca.crt, and with the tls.crt and tls.key that the shards show to etcd.
  secretName: ""

access:
  # A Secret with the keys for tokens, each as NAME.key or NAME.pem. Required.
  keysSecretName: ""
  audience: belfry
  # A Secret of the type kubernetes.io/tls, for all the shards' names. Required, unless a proxy
  # ends TLS.
  tlsSecretName: ""
  tlsEndsAtProxy: false
  # More names for the HTTP port to answer to, and the sites whose pages may call it.
  allowHosts: []
  allowOrigins: []

storage:
  # Its CSI driver must support ReadWriteOncePod. Empty for the cluster's default.
  className: ""
  size: 5Gi

# For a few thousand NPCs and a few hundred players. See docs/performance.md for more. A limit on
# CPU would stall the shard's loop.
resources:
  requests:
    cpu: 250m
    memory: 256Mi
  limits:
    memory: 1Gi

service:
  type: ClusterIP  # Or LoadBalancer.
  annotations: {}

metrics:
  # For the Prometheus Operator. The pods have the prometheus.io annotations either way.
  podMonitor: false

# How long a shard serves on after it is told to stop, and how long it may then take to save.
drainSeconds: 5
saveSeconds: 60

# The StatefulSets, by name, whose pods only wait, so that their databases can be worked on.
maintenance: []

# More of `belfry serve`'s variables, as a container's `env`.
env: []

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
