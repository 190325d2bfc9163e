# Read by the servers and by the other `bin/cistern` commands. Every machine can have the same
# file. docs/configuration.md lists all the settings.

# Where the coordinators run, and the ZooKeeper through which they elect a leader.
coordinators: [localhost:9470]
zookeeper: localhost:2181

# Required: file:///dir, s3://bucket/prefix, hdfs://host:port/dir, or none.
# store: s3://my-bucket/cistern

# Required, here or as CISTERN_SECRET in the environment. Make one with `openssl rand -hex 32`,
# and let only its owner read a file that holds it.
# secret:

worker:
  # Required: one folder on each local SSD.
  # dirs: [/mnt/ssd1/cistern, /mnt/ssd2/cistern]
  heap: 1GiB
