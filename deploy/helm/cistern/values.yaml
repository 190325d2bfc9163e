image:
  # Built from deploy/Dockerfile, and pushed where your nodes can pull it.
  repository: cistern
  # Unset: the chart's appVersion.
  tag: ""
  pullSecrets: []

# Required. Every key of this Secret becomes an environment variable. It must have CISTERN_SECRET,
# and may have others, such as CISTERN_S3_ACCESS_KEY and CISTERN_S3_SECRET_KEY.
existingSecret: ""

# Turns TLS on. A Secret with ca.crt, tls.crt and tls.key (PKCS #8). The certificate must name
# *.RELEASE-coordinator.NAMESPACE.svc and *.RELEASE-worker.NAMESPACE.svc.
tlsSecret: ""

# For example, one that is bound to a cloud role with access to the store.
serviceAccountName: default

# The keys of docs/configuration.md. The chart sets coordinators, hosts, ports, worker.dirs,
# worker.drain-timeout and the tls keys itself.
settings:
  # Both are required.
  zookeeper: ""
  store: ""
  worker:
    memory: 4GiB
    heap: 1GiB
    # Under the size limit of worker.volume.
    cache: 90GiB

coordinator:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {memory: 1Gi}
  nodeSelector: {}
  tolerations: []

worker:
  replicas: 3
  # How long a pod that is told to stop goes on offloading. Its grace period is 30 s longer.
  drainSeconds: 300
  # Any volume source. A cache may vanish with its pod.
  volume:
    emptyDir: {sizeLimit: 100Gi}
  # settings.worker.memory + settings.worker.heap + 1 GiB.
  resources:
    requests: {cpu: 2, memory: 6Gi}
    limits: {memory: 6Gi}
  nodeSelector: {}
  tolerations: []
