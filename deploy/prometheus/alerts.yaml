# Each expression is a query, a comparison and a threshold.
groups:
  - name: cistern
    rules:
      - alert: CisternNoLeader
        expr: (sum(cistern_leader) or vector(0)) < 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No coordinator leads, so no application can start."
          description: "Running ones go on. Check ZooKeeper with cistern doctor."
      - alert: CisternNoReadyWorker
        expr: sum(cistern_workers{state="ready"}) < 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No worker can take a slot."
          description: "cistern workers shows the state of each worker and disk."
      - alert: CisternServerDown
        expr: min by (instance) (up and on (instance) (last_over_time(cistern_leader[1h]) or last_over_time(cistern_slots[1h]))) < 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          description: "Restart it. Offloaded data is still served from the store."
      - alert: CisternOffloadStalled
        expr: cistern_unoffloaded_age_seconds > 120
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Data on {{ $labels.instance }} has waited {{ $value | humanizeDuration }} for the store."
          description: "Losing this worker would rerun map tasks. Check the store with cistern doctor."
      - alert: CisternStoreFailing
        expr: sum by (instance) (increase(cistern_store_errors_total[5m])) > 5
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Store requests of {{ $labels.instance }} fail."
          description: "The server's log has the store's answer."
      - alert: CisternDiskFailed
        expr: cistern_disk_state{state="failed"} > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.disk }} on {{ $labels.instance }} has failed."
          description: "It is out of use until a probe passes. Its readers go to the store."
      - alert: CisternDiskFull
        expr: cistern_disk_state{state="full"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.disk }} on {{ $labels.instance }} is under its reserve, with nothing to evict."
          description: "Free some space, or mend the offload."
      - alert: CisternAttemptsLost
        expr: sum(increase(cistern_lost_attempts_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Map output was lost before its offload, and is computed again."
          description: "Stop workers with SIGTERM, or use two replicas."
      - alert: CisternPushesSlow
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(cistern_call_duration_seconds_bucket{call="push"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Pushes to {{ $labels.instance }} are slow."
          description: "Look at the worker's processor, and at its replicas."
