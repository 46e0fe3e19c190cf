# Prometheus alert rules for Firnid. docs/reference.md lists the meters. Test a change with: promtool test rules firnid-alerts-test.yml
groups:
  - name: firnid
    rules:
      - alert: FirnidRefusals
        # A call during shutdown, or one that its caller interrupted, is no fault of the generator.
        expr: increase(firnid_refusals_total{cause!~"closed|interrupted"}[5m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} refuses to issue IDs: {{ $labels.cause }}"

      - alert: FirnidClockOffset
        expr: abs(firnid_clock_offset_seconds) > 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The clocks of {{ $labels.instance }} and its lease store are over a second apart"

      - alert: FirnidMachineIdShared
        # The delay covers a handover, when the last scrape of the old holder is still current.
        expr: count by (job, id_namespace, id_datacenter, id_machine) (firnid_machine_held == 1) > 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Several nodes of {{ $labels.job }} use machine ID {{ $labels.id_machine }}, so IDs can repeat"

      - alert: FirnidLeaseNearItsEnd
        # A healthy lease never falls below two thirds of its length, whatever that is.
        expr: firnid_lease_remaining_seconds <= max_over_time(firnid_lease_remaining_seconds[1h]) / 3
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot renew its lease"

      - alert: FirnidMachineIdsRunningOut
        expr: max by (job, id_namespace, id_datacenter) (firnid_machine_ids_used / firnid_machine_ids_limit) > 0.8
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Over 80% of the machine IDs of {{ $labels.job }} are leased"

      - alert: FirnidLayoutRunningOut
        expr: min by (job, id_namespace) (firnid_layout_remaining_seconds) < 2 * 365 * 86400
        labels:
          severity: warning
        annotations:
          summary: "The IDs of {{ $labels.job }} run out within two years"
