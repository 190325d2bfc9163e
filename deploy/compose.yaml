# A cluster to try on one machine. docs/deployment.md says how to start it.
name: cistern

x-settings: &settings
  CISTERN_SECRET: ${CISTERN_SECRET:?Make one with openssl rand -hex 32}
  CISTERN_COORDINATORS: coordinator:9470
  CISTERN_ZOOKEEPER: zookeeper:2181
  CISTERN_STORE: s3://cistern/shuffles
  CISTERN_S3_ENDPOINT: http://minio:9000
  CISTERN_S3_ACCESS_KEY: cistern
  CISTERN_S3_SECRET_KEY: &minio-password ${MINIO_PASSWORD:?Make one with openssl rand -hex 16}

x-server: &server
  image: cistern:0.1.0
  pull_policy: never
  # A coordinator exits if ZooKeeper or the store is not up yet.
  restart: unless-stopped

x-worker: &worker
  <<: *server
  command: [worker]
  depends_on: [coordinator]
  # Longer than worker.drain-timeout.
  stop_grace_period: 2m

services:
  zookeeper:
    image: zookeeper:3.9
    volumes: ["zookeeper-data:/data", "zookeeper-log:/datalog"]

  minio:
    image: ${MINIO_IMAGE:-quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z}
    entrypoint: [sh, -c, "mkdir -p /data/cistern && exec minio server /data"]
    environment:
      MINIO_ROOT_USER: cistern
      MINIO_ROOT_PASSWORD: *minio-password
    volumes: ["minio:/data"]

  coordinator:
    <<: *server
    command: [coordinator]
    depends_on: [zookeeper, minio]
    environment: {<<: *settings, CISTERN_COORDINATOR_ADVERTISED_HOST: coordinator}
    ports: ["127.0.0.1:9480:9480"]

  worker-1:
    <<: *worker
    environment: {<<: *settings, CISTERN_WORKER_ADVERTISED_HOST: worker-1}
    volumes: ["worker-1:/var/cache/cistern"]

  worker-2:
    <<: *worker
    environment: {<<: *settings, CISTERN_WORKER_ADVERTISED_HOST: worker-2}
    volumes: ["worker-2:/var/cache/cistern"]

volumes:
  zookeeper-data:
  zookeeper-log:
  minio:
  worker-1:
  worker-2:
