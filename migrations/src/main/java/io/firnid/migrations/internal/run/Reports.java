package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.Objects.requireNonNull;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.plan.prepared.AfterSwap;
import io.firnid.migrations.internal.report.ChangedReference;
import io.firnid.migrations.internal.report.ChangedTable;
import io.firnid.migrations.internal.report.SqlPlan;
import io.firnid.migrations.internal.report.SqlStep;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns a draft into the plan that users see: with its rows counted, its costs estimated, and as a script. */
public final class Reports {
    private static final long COUNTED_UP_TO = 20_000_000;

    /** What a row gains, in its table and its indexes, for each column that changes, for a legacy key or a public ID, and in a map. */
    private static final int COLUMN_BYTES = 12;

    private static final int INDEXED_COLUMN_BYTES = 42;
    private static final int MAP_BYTES = 110;

    /** What a copy logs for a row besides the row itself. */
    private static final int COPY_WAL_BYTES = 30;

    private final Session session;
    private final Map<Table, Long> counts = new HashMap<>();

    public Reports(Session session) {
        this.session = session;
    }

    Plan plan(PlanDraft draft, List<RuleFinding> findings) throws SQLException {
        return plan(draft, findings, Optional.empty());
    }

    Plan plan(PlanDraft draft, List<RuleFinding> findings, Optional<Duration> time) throws SQLException {
        Schema schema = draft.schema();
        Migration migration = draft.migration();
        RunState state = draft.state();
        List<Plan.TableChange> tables = new ArrayList<>();
        long disk = 0;
        long wal = 0;
        for (Table table :
                draft.stages().isEmpty() ? Set.<Table>of() : draft.changes().keySet()) {
            boolean filled = state != null && state.reached(Phase.INDEX);
            long rows = rows(schema, table, !filled);
            long bytes = schema.bytes(table);
            tables.add(new ChangedTable(
                    table.label(), rows, bytes, requireNonNull(draft.changes().get(table))));
            boolean mapped =
                    migration.key(table).filter(key -> !key.keepsKeys()).isPresent();
            int columns = migration.columns(table).size();
            long added = rows
                    * ((long) columns * (state == null ? COLUMN_BYTES : INDEXED_COLUMN_BYTES)
                            + (mapped ? INDEXED_COLUMN_BYTES : 0)
                            + (migration.publicId(table).isPresent() ? INDEXED_COLUMN_BYTES + COLUMN_BYTES : 0));
            long map = mapped ? rows * MAP_BYTES : 0;
            if (state == null) {
                disk += bytes + added + map;
                wal += bytes + added;
            } else if (!filled) {
                disk += bytes + added + 2 * map;
                wal += bytes + rows * COPY_WAL_BYTES + added + 2 * map;
            }
        }
        List<Plan.ReferenceChange> references = tables.isEmpty()
                ? List.of()
                : concat(migration.keys(), migration.repairs()).stream()
                        .flatMap(key -> key.references().stream()
                                .<Plan.ReferenceChange>map(reference -> new ChangedReference(
                                        reference.tableColumn().table().label(),
                                        reference.tableColumn().name(),
                                        key.table().label(),
                                        reference.declared())))
                        .toList();
        List<Step> steps = draft.stages().stream()
                .flatMap(stage -> stage.steps().stream().map(step -> shown(draft, stage, step)))
                .toList();

        return new SqlPlan(
                tables,
                references,
                draft.locks().all().stream().map(Table::label).toList(),
                disk,
                wal,
                time,
                List.copyOf(findings),
                steps,
                draft.cutsOver(),
                () -> script(draft));
    }

    /** A step with its phase in its description. */
    static Step shown(PlanDraft draft, PlanDraft.Stage stage, PlanStep step) {
        Phase phase = stage.phase();
        boolean cutover =
                draft.migration().way() == Way.PREPARED && phase != null && phase.compareTo(Phase.SWITCH) >= 0;
        return new SqlStep(
                phase == null ? step.description() : (cutover ? "cutover" : phase) + ": " + step.description(),
                step.statements());
    }

    /** The rows of a table with its partitions: counted, unless that would take long or is not allowed. */
    public long rows(Schema schema, Table table, boolean worthAScan) throws SQLException {
        Long rows = counts.get(table);
        if (rows == null) {
            long estimate = schema.family(table).stream()
                    .mapToLong(member -> schema.facts(member).estimatedRows())
                    .sum();
            boolean counted = estimate <= COUNTED_UP_TO
                    && schema.facts(table).seesAllRows()
                    && (worthAScan || !schema.isLarge(table));
            rows = counted
                    ? session.reading(() -> session.database.number("SELECT count(*) FROM " + table.sql()))
                    : estimate;
            counts.put(table, rows);
        }
        return rows;
    }

    private String script(PlanDraft draft) {
        List<PlanStep> steps = draft.steps();
        boolean atomic = draft.state() == null;
        boolean runs = atomic
                || (draft.cutsOver()
                        && steps.stream().filter(step -> !step.routine()).count() == 1
                        && draft.stages().size() == 1);
        StringBuilder script = new StringBuilder();
        if (runs) {
            script.append(
                    SqlText.comment(
                            """
                    Written by Firnid. It runs as one transaction: if a statement fails, nothing changes.
                    It restates the views and constraints that it must rebuild, so write it anew after a schema change."""
                                    + (atomic
                                            ? ""
                                            : "\nIt waits for its locks only once. Afterwards run `firnid migrate`, which does whatever is left.")));
            script.append("\nBEGIN ISOLATION LEVEL READ COMMITTED;\n");
            script.append(
                    atomic
                            ? ""
                            : SessionSettings.statement(
                                            session.options.cutoverPace().lockTimeout(), true) + ";\n"
                                    + SessionSettings.UTC + ";\n");
        } else {
            script.append(
                    SqlText.comment(
                            "Written by Firnid, for reading only. The run commits many times, retries its locks and plans each phase anew, which no script can."));
            script.append(SqlText.block(
                            "BEGIN RAISE EXCEPTION 'This plan cannot run as a script. Let Firnid run it.'; END"))
                    .append(";\n");
        }
        int number = 0;
        for (PlanStep step : steps) {
            List<String> statements = step.statements();
            if (step instanceof PlanStep.Locked locked) {
                statements = concat(locked.locks().statements(), statements);
            } else if (runs && step instanceof PlanStep.Drain) {
                continue;
            }
            script.append('\n').append(SqlText.comment(++number + ". " + step.description()));
            statements.forEach(statement -> script.append(runs ? statement + ";\n" : SqlText.comment(statement + ";")));
        }
        script.append(runs ? "\nCOMMIT;\n" : "");
        if (runs && !atomic) {
            script.append('\n')
                    .append(AfterSwap.inScript(requireNonNull(draft.state())))
                    .append(";\n");
        }
        return script.toString();
    }
}
