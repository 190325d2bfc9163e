# An example. Put your servers' HTTP ports in place of these.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: cistern
    static_configs:
      - targets: ["localhost:9480", "localhost:9481"]
