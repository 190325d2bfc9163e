apiVersion: v2
name: cistern
description: A remote shuffle service whose workers are a disposable cache in front of a store.
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.21.0-0"
