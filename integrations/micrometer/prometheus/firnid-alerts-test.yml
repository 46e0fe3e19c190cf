# Run with: promtool test rules firnid-alerts-test.yml
rule_files:
  - firnid-alerts.yml

tests:
  - name: one refusal fires, unless the generator was closed
    interval: 1m
    input_series:
      - series: 'firnid_refusals_total{instance="a", cause="clock_back"}'
        values: 0x5 1x5
      - series: 'firnid_refusals_total{instance="a", cause="closed"}'
        values: 0+1x11
    alert_rule_test:
      - {eval_time: 4m, alertname: FirnidRefusals, exp_alerts: []}
      - eval_time: 7m
        alertname: FirnidRefusals
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, cause: clock_back}
            exp_annotations:
              summary: "a refuses to issue IDs: clock_back"

  - name: a lasting offset fires in either direction, a small or unknown one does not
    interval: 1m
    input_series:
      - series: 'firnid_clock_offset_seconds{instance="a"}'
        values: -2+0x9
      - series: 'firnid_clock_offset_seconds{instance="b"}'
        values: 0.2+0x9
      - series: 'firnid_clock_offset_seconds{instance="c"}'
        values: NaN NaN NaN NaN NaN NaN NaN
    alert_rule_test:
      - {eval_time: 3m, alertname: FirnidClockOffset, exp_alerts: []}
      - eval_time: 6m
        alertname: FirnidClockOffset
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "The clocks of a and its lease store are over a second apart"

  - name: two holders fire, a handover or another datacenter does not
    interval: 1m
    input_series:
      - series: 'firnid_machine_held{job="shop", instance="a", id_namespace="default", id_datacenter="0", id_machine="7"}'
        values: 1+0x9
      - series: 'firnid_machine_held{job="shop", instance="b", id_namespace="default", id_datacenter="0", id_machine="7"}'
        values: 1+0x9
      - series: 'firnid_machine_held{job="shop", instance="c", id_namespace="default", id_datacenter="0", id_machine="8"}'
        values: 1 1 0x8
      - series: 'firnid_machine_held{job="shop", instance="d", id_namespace="default", id_datacenter="0", id_machine="8"}'
        values: 0 1+0x8
      - series: 'firnid_machine_held{job="shop", instance="e", id_namespace="default", id_datacenter="1", id_machine="8"}'
        values: 1+0x9
    alert_rule_test:
      - {eval_time: 1m, alertname: FirnidMachineIdShared, exp_alerts: []}
      - eval_time: 4m
        alertname: FirnidMachineIdShared
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, id_namespace: default, id_datacenter: "0", id_machine: "7"}
            exp_annotations:
              summary: "Several nodes of shop use machine ID 7, so IDs can repeat"

  - name: a lease fires near its end, whatever its length
    interval: 1m
    input_series:
      - series: 'firnid_lease_remaining_seconds{instance="a"}'
        values: 290 210 280 150 90
      - series: 'firnid_lease_remaining_seconds{instance="b"}'
        values: 30 21 28 20 24
      - series: 'firnid_lease_remaining_seconds{instance="c"}'
        values: NaN NaN NaN NaN NaN
    alert_rule_test:
      - {eval_time: 3m, alertname: FirnidLeaseNearItsEnd, exp_alerts: []}
      - eval_time: 4m
        alertname: FirnidLeaseNearItsEnd
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: "a cannot renew its lease"

  - name: machine IDs fire above four fifths
    interval: 1m
    input_series:
      - series: 'firnid_machine_ids_used{job="shop"}'
        values: 24+0x14 25+0x14
      - series: 'firnid_machine_ids_limit{job="shop"}'
        values: 30+0x29
    alert_rule_test:
      - {eval_time: 14m, alertname: FirnidMachineIdsRunningOut, exp_alerts: []}
      - eval_time: 26m
        alertname: FirnidMachineIdsRunningOut
        exp_alerts:
          - exp_labels: {severity: warning, job: shop}
            exp_annotations:
              summary: "Over 80% of the machine IDs of shop are leased"

  - name: the layout fires two years before its end
    interval: 1m
    input_series:
      - series: 'firnid_layout_remaining_seconds{job="shop"}'
        values: 63072120-60x5
    alert_rule_test:
      - {eval_time: 1m, alertname: FirnidLayoutRunningOut, exp_alerts: []}
      - eval_time: 3m
        alertname: FirnidLayoutRunningOut
        exp_alerts:
          - exp_labels: {severity: warning, job: shop}
            exp_annotations:
              summary: "The IDs of shop run out within two years"
