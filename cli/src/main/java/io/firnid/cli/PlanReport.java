package io.firnid.cli;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan as an operator reads it, before or after its run: a summary, the findings, and then the details. */
record PlanReport(
        boolean dryRun,
        boolean changed,
        RunKind way,
        List<PlannedTable> tables,
        List<PlannedReference> references,
        List<String> locks,
        long extraDiskBytes,
        long walBytes,
        @Nullable Double estimatedSeconds,
        List<GroupOutcomes.GroupOutcome> groups,
        List<String> steps,
        List<String> notes,
        List<String> warnings,
        List<FindingReport> findings) {
    private static final int SHORT_LIST = 12;

    record PlannedTable(String table, long rows, long bytes, List<String> changes) {
        String text() {
            return table + ", " + Formats.count(rows, "row") + ", " + Formats.bytes(bytes) + "\n"
                    + String.join("\n", changes);
        }
    }

    record PlannedReference(String table, String column, String parent, boolean declared) {
        String text() {
            return table + "." + column + " -> " + parent + (declared ? " (declared)" : "");
        }
    }

    static PlanReport of(String schema, Plan plan, RunKind way, boolean dryRun) {
        UnaryOperator<String> label = table -> TenantOption.label(schema, table);
        return new PlanReport(
                dryRun,
                !dryRun && !plan.nothingToDo(),
                plan.cutover() ? RunKind.CUTOVER : way,
                plan.tables().stream()
                        .map(table -> new PlannedTable(
                                label.apply(table.table()), table.rows(), table.bytes(), table.changes()))
                        .toList(),
                plan.references().stream()
                        .map(link -> new PlannedReference(
                                label.apply(link.table()), link.column(), label.apply(link.parent()), link.declared()))
                        .toList(),
                TenantOption.labels(schema, plan.locks()),
                plan.extraDiskBytes(),
                plan.walBytes(),
                plan.estimatedTime().map(time -> time.toMillis() / 1000.0).orElse(null),
                List.of(),
                plan.steps().stream().map(Step::description).toList(),
                List.of(),
                plan.warnings(),
                FindingReport.of(plan.findings()));
    }

    /** The reports of a command's runs as one. A preparation keeps its copies, and any other run gives its disk back before the next. */
    static PlanReport of(
            List<PlanReport> runs,
            RunKind way,
            boolean dryRun,
            List<String> notes,
            List<GroupOutcomes.GroupOutcome> groups) {
        LongSummaryStatistics disk =
                runs.stream().mapToLong(PlanReport::extraDiskBytes).summaryStatistics();
        return new PlanReport(
                dryRun,
                runs.stream().anyMatch(PlanReport::changed),
                runs.stream().anyMatch(run -> run.way() == RunKind.CUTOVER) ? RunKind.CUTOVER : way,
                all(runs, PlanReport::tables).toList(),
                all(runs, PlanReport::references).toList(),
                all(runs, PlanReport::locks).toList(),
                way.commitsAsItGoes ? disk.getSum() : Math.max(0, disk.getMax()),
                runs.stream().mapToLong(PlanReport::walBytes).sum(),
                dryRun && runs.stream().allMatch(run -> run.estimatedSeconds() != null)
                        ? Double.valueOf(runs.stream()
                                .mapToDouble(run -> requireNonNull(run.estimatedSeconds()))
                                .sum())
                        : null,
                groups,
                all(runs, PlanReport::steps).toList(),
                notes,
                all(runs, PlanReport::warnings).distinct().toList(),
                all(runs, PlanReport::findings).distinct().toList());
    }

    private static <T> Stream<T> all(List<PlanReport> runs, Function<PlanReport, List<T>> part) {
        return runs.stream().flatMap(run -> part.apply(run).stream());
    }

    void print(Terminal terminal, boolean verbose, boolean keepOrder) {
        if (!steps.isEmpty()) {
            terminal.say(summary());
        } else if (!failed()) {
            terminal.say(findings.isEmpty() ? "Nothing to do: the database is already as asked." : "Nothing to do.");
        }
        int limit = verbose ? Integer.MAX_VALUE : SHORT_LIST;
        long schemas = groups.stream()
                .map(GroupOutcomes.GroupOutcome::schema)
                .filter(Objects::nonNull)
                .distinct()
                .count();
        if (groups.size() > 1 || schemas > 0) {
            Map<String, Long> counts =
                    groups.stream().collect(groupingBy(GroupOutcomes.GroupOutcome::outcome, TreeMap::new, counting()));
            terminal.say(Formats.count(groups.size(), "group")
                    + (schemas > 0 ? " in " + Formats.count(schemas, "schema") : "") + ": "
                    + counts.entrySet().stream()
                            .map(count -> Formats.count(count.getValue()) + " " + count.getKey())
                            .collect(joining(", "))
                    + ".");
            terminal.list(
                    "Groups, in order",
                    dryRun || verbose
                            ? groups.stream()
                                    .map(group -> group.name() + ": " + group.outcome())
                                    .toList()
                            : List.of(),
                    limit);
        }
        if (!findings.isEmpty()) {
            terminal.say(FindingReport.grouped(findings, verbose));
        }
        if (!steps.isEmpty() && (schemas == 0 || dryRun || verbose)) {
            boolean many = tables.size() > limit && !keepOrder;
            Stream<PlannedTable> order = many
                    ? tables.stream().sorted(comparingLong(PlannedTable::bytes).reversed())
                    : tables.stream();
            terminal.list(
                    many ? "Tables, largest first" : "Tables",
                    order.map(PlannedTable::text).toList(),
                    limit);
            terminal.list(
                    "References",
                    references.stream().map(PlannedReference::text).toList(),
                    limit);
            if (dryRun) {
                terminal.list("Locks, against readers and writers until the commit", locks, limit);
                terminal.list(
                        "Steps",
                        way == RunKind.IN_PLACE || way == RunKind.REVERT ? List.of() : steps,
                        Math.max(limit, 40));
            }
        }
        terminal.list("Notes", notes, limit);
    }

    private boolean failed() {
        return groups.stream().anyMatch(group -> group.error() != null);
    }

    private String summary() {
        String work = tables.isEmpty()
                ? Formats.count(steps.size(), "step")
                : Formats.count(tables.size(), "table") + " with "
                        + Formats.count(
                                tables.stream().mapToLong(PlannedTable::rows).sum(), "row") + " in "
                        + Formats.bytes(
                                tables.stream().mapToLong(PlannedTable::bytes).sum()) + "; "
                        + Formats.count(references.size(), "reference");
        String size = "Plan: " + way.label + "; " + work + "; " + Formats.count(findings.size(), "finding") + ".";
        return dryRun
                ? "Dry run: nothing was changed.\n" + size + "\nExtra disk: about " + Formats.bytes(extraDiskBytes)
                        + ". Write-ahead log (WAL): about " + Formats.bytes(walBytes) + ".\nTime: "
                        + (estimatedSeconds == null
                                ? "not estimated, since this session may not read the rows or make temporary tables."
                                : "about " + Formats.duration(Duration.ofSeconds((long) Math.ceil(estimatedSeconds)))
                                        + ", if nothing holds it up.")
                : (failed() ? "Done in part.\n" : "Done and committed.\n") + size;
    }
}
