package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.TakenKeys;
import io.firnid.migrations.internal.plan.Locks;
import io.firnid.migrations.internal.plan.OldSnapshots;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.live.KeyMaps;
import io.firnid.migrations.internal.plan.live.Phases;
import io.firnid.migrations.internal.plan.live.WorkingObjects;
import io.firnid.migrations.internal.rules.RowChecks;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.Pace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Plans all that happens in copies, for every way that changes live tables. Each table whose rows change is copied, a trigger logs where
 * it changes meanwhile, and the cutover swaps the two.
 */
public final class CopyPlanner {
    private final HelperObjects helpers;
    private final Schema schema;
    private final RunState state;
    private final RunOptions options;
    private final ChangeLog log;
    private final KeyMaps maps;
    private final List<CopyTree> trees;
    private final List<TableCopy> copies;
    private final List<TableCopy> leaves;
    private final CopyIndexes indexes;
    private final Map<KeyChange, String> recordChecks;
    private final Swap swap;

    public CopyPlanner(HelperObjects helpers, SwapTarget outcome, RunOptions options) {
        Migration migration = helpers.migration();
        Dependents dependents = migration.dependents();
        this.helpers = helpers;
        this.schema = helpers.schema();
        this.state = helpers.state();
        this.options = options;
        this.log = new ChangeLog(helpers);
        this.maps = new KeyMaps(helpers);
        boolean usable =
                log.table().isPresent() && helpers.maps().keySet().stream().allMatch(maps::exists);
        this.trees = migration.rewritten().stream()
                .map(tables -> new CopyTree(helpers, tables, usable))
                .toList();
        this.copies = trees.stream().flatMap(tree -> tree.copies.stream()).toList();
        this.leaves = copies.stream().filter(TableCopy::storesRows).toList();
        this.indexes = new CopyIndexes(helpers, copies, concat(dependents.indexes(), outcome.newIndexes()));
        this.recordChecks = outcome.recordChecks();
        this.swap = new Swap(helpers, copies, dependents, indexes, outcome);
    }

    /** The stages of a prepared run: up to {@link Phase#CONSTRAIN} for {@code prepare}, and to {@link Phase#SWITCH} for the cutover. */
    public static PlanDraft.Steps prepared(HelperObjects helpers, RunOptions options, Phase through) {
        CopyPlanner planner = new CopyPlanner(helpers, new ReplacedColumns(helpers, options), options);
        List<PlanDraft.Stage> stages = Phases.through(
                helpers.state(),
                through,
                phase -> phase == Phase.SWITCH
                        ? concat(planner.remainingSteps(phase), planner.cutover(options.cutoverPace()))
                        : planner.remainingSteps(phase));
        if (stages.isEmpty() && options.is(RunOptions.Flag.FOLLOW)) {
            return PlanDraft.Steps.of(
                    List.of(new PlanDraft.Stage(Phase.CONSTRAIN, List.of(planner.drain("Drain the log")))));
        }
        return through == Phase.SWITCH ? new PlanDraft.Steps(planner.swap.locks(), stages) : PlanDraft.Steps.of(stages);
    }

    /** What the copies lack by the end of a phase. */
    public List<PlanStep> remainingSteps(Phase phase) {
        List<PlanStep> steps = new ArrayList<>(expand());
        if (phase.compareTo(Phase.FILL) >= 0) {
            each((tree, copy) ->
                    steps.addAll(scan(tree, copy, "copied", "Copy ", copy.insert(PlanStep.Scan.within("t.ctid")))));
        }
        if (phase.compareTo(Phase.INDEX) >= 0) {
            // Each window was copied in a snapshot of its own, so a unique index holds only after a drain.
            each((tree, copy) -> steps.addAll(indexes.build(tree, copy, true)));
            steps.add(drain("Drain the log"));
            for (CopyTree tree : trees) {
                steps.add(new PlanStep.Bulk(
                        "Add the checks of " + tree.root().table,
                        constraints(tree).add(),
                        tree.root().isLarge()));
            }
            each((tree, copy) -> steps.addAll(indexes.build(tree, copy, false)));
        }
        if (phase.compareTo(Phase.CONSTRAIN) >= 0) {
            steps.addAll(verification());
        }

        return steps;
    }

    /** The key maps, the empty copies and the triggers. First it takes away whatever is out of date. */
    private List<PlanStep> expand() {
        List<PlanStep> steps = new ArrayList<>(List.of(
                PlanStep.locked(
                        "Drop what an abandoned preparation left",
                        List.of(),
                        state.exists() ? List.of() : new WorkingObjects(schema, state).drop()),
                Phases.record(helpers, options.space()),
                PlanStep.of("Create the log", log.create())));
        // A cutover that did not come to its swap has left the writers in step.
        log.table()
                .filter(table -> !schema.triggers(table).isEmpty())
                .ifPresent(table -> steps.add(new PlanStep.Locked(
                        "Leave the copies to the runner",
                        Locks.of(List.of(table)),
                        List.of(log.stopSyncOnCommit()),
                        false,
                        true)));
        for (Table table : log.watched()) {
            if (leaves.stream().noneMatch(copy -> copy.table.equals(table))) {
                steps.add(PlanStep.locked("Stop logging the changes of " + table, List.of(table), log.unwatch(table)));
            }
        }
        List<String> stale = dropStale();
        boolean keysChange = !stale.isEmpty()
                || trees.stream()
                        .anyMatch(tree -> tree.copies.stream()
                                .anyMatch(copy -> tree.kept(copy).isEmpty()));
        steps.add(PlanStep.of(
                "Drop the copies that are out of date",
                concat(stale, keysChange ? requireFullKeyScan() : List.<String>of())));
        helpers.maps()
                .keySet()
                .forEach(key -> steps.add(PlanStep.of("Create the key map of " + key.table(), maps.create(key))));
        steps.addAll(maps.number());
        TakenKeys taken = new TakenKeys(helpers.migration());
        for (KeyChange key : helpers.migration().keys()) {
            StoredFields map = state.entry(RunState.MAP, key.table().sql());
            if (key.keepsKeys() && recordChecks.containsKey(key) && map.values().isEmpty()) {
                steps.add(PlanStep.of(
                        "Note the highest key of " + key.table(),
                        state.putJson(
                                RunState.MAP,
                                key.table().sql(),
                                "jsonb_build_object('highest', " + key.highest() + ")")));
            } else if (!key.keepsKeys() && !(maps.exists(key) && map.is("indexed"))) {
                steps.add(new PlanStep.Bulk(
                        "Index the key map of " + key.table(),
                        new KeyUpdates(helpers, key, taken).begin(),
                        schema.isLarge(key.table())));
            }
        }
        if (!state.reached(Phase.EXPAND)) {
            steps.addAll(widths("true"));
        }
        for (CopyTree tree : trees) {
            CopyConstraints constraints = constraints(tree);
            steps.add(PlanStep.of(
                    "Shape the copy of " + tree.root().table,
                    concat(
                            constraints.drop(),
                            tree.copies.stream()
                                    .flatMap(copy -> indexes.drop(tree, copy).stream())
                                    .toList(),
                            tree.alter(),
                            constraints.relax(),
                            tree.create(),
                            constraints.settings())));
        }
        each((tree, copy) -> {
            if (tree.progress(copy).find("places").isEmpty()) {
                steps.add(PlanStep.locked("Log the changes of " + copy.table, List.of(copy.table), log.watch(copy)));
            }
        });
        steps.add(PlanStep.of(
                "Write the function that drains the log",
                log.drainFunction(new DrainFunction(helpers, leaves).body())));
        return steps;
    }

    private List<String> dropStale() {
        Set<Table> kept = trees.stream()
                .flatMap(tree -> tree.copies.stream().flatMap(copy -> tree.kept(copy).stream()))
                .collect(toSet());
        Set<String> entries = copies.stream().map(TableCopy::entry).collect(toSet());
        return concat(
                schema.parts().tables().stream()
                        .filter(table -> table.isTable()
                                && table.name().matches("firnid_copy_\\d+_" + state.nameSuffix())
                                && !kept.contains(table))
                        .map(table -> "DROP TABLE IF EXISTS " + table.sql() + " CASCADE")
                        .toList(),
                state.entries(RunState.COPY).keySet().stream()
                        .filter(row -> !entries.contains(row))
                        .map(row -> state.remove(RunState.COPY, row))
                        .toList());
    }

    /** Where a copy comes or goes, the log does not tell of every key that has gone. */
    private List<String> requireFullKeyScan() {
        return helpers.maps().keySet().stream()
                .filter(key -> state.entry(RunState.MAP, key.table().sql()).is("settled"))
                .map(key -> state.put(RunState.MAP, key.table().sql(), Map.of("settled", false)))
                .toList();
    }

    /** Whatever differs is logged, and so put right by the next drain. */
    private List<PlanStep> verification() {
        List<PlanStep> steps = new ArrayList<>();
        for (CopyTree tree : trees) {
            if (tree.copies.stream()
                    .anyMatch(copy -> copy.storesRows() && !tree.progress(copy).is("verified"))) {
                steps.add(new PlanStep.Bulk(
                        "Gather statistics of " + tree.root().table,
                        tree.copies.stream()
                                .filter(copy -> !copy.table.partition())
                                .map(copy -> "ANALYZE " + copy.sql())
                                .toList(),
                        false));
            }
        }
        each((tree, copy) -> steps.addAll(scan(
                tree,
                copy,
                "verified",
                "Verify the copy of ",
                "INSERT INTO " + log.sql() + " (rel, new) SELECT " + copy.table.oid() + ", place FROM ("
                        + copy.differences() + ") differing(place)")));
        List<KeyChange> keys = List.copyOf(helpers.maps().keySet());
        if (!keys.isEmpty()
                && (!steps.isEmpty()
                        || !dropStale().isEmpty()
                        || !keys.stream()
                                .allMatch(key -> state.entry(
                                                RunState.MAP, key.table().sql())
                                        .is("settled")))) {
            boolean slow = keys.stream().anyMatch(key -> schema.isLarge(key.table()));
            steps.add(
                    new PlanStep.Drain("Settle the key maps", log.sql(), lockForDrain(), log.drain(true), false, slow));
            steps.add(new PlanStep.CheckRows("Check the new keys", maps.checks()));
            steps.add(PlanStep.of(
                    "Note that the key maps are settled",
                    keys.stream()
                            .map(key -> state.put(RunState.MAP, key.table().sql(), Map.of("settled", true)))
                            .toList()));
        }
        steps.add(drain("Drain the log again"));
        return steps;
    }

    /**
     * A snapshot from before the last drain would read the copy as it was some time ago. So the writers come in step, and the
     * swap waits for those snapshots to end.
     */
    public List<PlanStep> cutover(Pace pace) {
        List<Table> tables = leaves.stream().map(copy -> copy.table).toList();
        Duration patience = pace.patience();
        String stuck = "EXISTS (SELECT FROM " + log.sql() + " WHERE stuck)";
        List<Check> checks =
                concat(
                        RowChecks.references(helpers.migration()),
                        leaves.stream()
                                .filter(copy -> helpers.migration().reverts())
                                .flatMap(copy -> copy
                                        .blocked()
                                        .map(blocked -> RowChecks.unrestorable(copy.table, copy.rows(blocked)))
                                        .stream())
                                .toList());
        return concat(
                List.of(drain("Catch up")),
                widths(stuck),
                List.of(
                        new PlanStep.CheckRows(
                                "Check the rows that could not be copied",
                                checks.stream()
                                        .map(check -> new Check(
                                                check.code(),
                                                check.subject(),
                                                "SELECT * FROM (" + check.query() + ") found WHERE " + stuck))
                                        .toList()),
                        new PlanStep.Locked(
                                "Bring the writers in step",
                                Locks.of(tables),
                                log.startSyncOnCommit(patience.multipliedBy(2).plusSeconds(60)),
                                false,
                                true),
                        new PlanStep.AwaitSnapshots(
                                "Wait for older snapshots",
                                options.accepted()
                                                .plus(state.accepted().choices())
                                                .covers(Code.OLD_SNAPSHOT, OldSnapshots.SUBJECT)
                                        ? List.of()
                                        : List.of(OldSnapshots.await(tables, patience))),
                        swap.step()));
    }

    /** In a revert, a column that keeps the keys of deleted rows stays wide if its old type cannot hold them. Only the rows can tell. */
    private List<PlanStep> widths(String condition) {
        List<PlanStep> steps = new ArrayList<>();
        for (ColumnChange column : helpers.migration().columns().stream()
                .filter(ColumnChange::keepsHistory)
                .toList()) {
            String entry = HelperObjects.entry(column.tableColumn());
            new Translation(helpers).overflows(column).ifPresent(overflows -> {
                steps.add(new PlanStep.Statements(
                        "See whether " + column.tableColumn() + " fits " + column.type(),
                        List.of(SqlText.dynamic(Template.of(
                                        "(SELECT <note> WHERE <condition> AND EXISTS (SELECT FROM <table> t WHERE <overflows>))")
                                .with("note", literal(state.put(RunState.WIDE, entry, Map.of("wide", true))))
                                .with("condition", condition)
                                .with("table", column.table().sql())
                                .with("overflows", overflows)
                                .fill())),
                        true));
                steps.add(new PlanStep.Locked(
                        "Keep " + column.tableColumn() + " wide if it does not",
                        Locks.of(List.of()),
                        List.of(ChangeLog.replanIf(
                                state.details(RunState.WIDE, entry) + " IS NOT NULL",
                                column.tableColumn() + " had to stay wide")),
                        false,
                        true));
            });
        }
        return steps;
    }

    private PlanStep drain(String description) {
        return new PlanStep.Drain(description, log.sql(), lockForDrain(), log.drain(false), true, false);
    }

    /** The lock comes before the snapshot, so that no table is rewritten between the two. */
    private List<String> lockForDrain() {
        return concat(
                leaves.stream()
                        .map(copy -> "LOCK TABLE ONLY " + copy.table.sql() + " IN ACCESS SHARE MODE")
                        .toList(),
                List.of(ChangeLog.replanIf(log.syncsOnCommit(), "the writers were in step")));
    }

    private List<PlanStep> scan(CopyTree tree, TableCopy copy, String field, String verb, String work) {
        return tree.progress(copy).is(field)
                ? List.of()
                : List.of(new PlanStep.Scan(
                        verb + copy.table,
                        copy.table,
                        List.of(RunState.COPY, copy.entry(), field),
                        List.of(
                                "LOCK TABLE ONLY " + copy.table.sql() + " IN ACCESS SHARE MODE",
                                ChangeLog.replanIf(
                                        "EXISTS (" + log.stale() + " AND s.name = '" + copy.entry() + "')",
                                        copy.table + " had changed since its copy was made")),
                        work,
                        List.of(),
                        field.equals("copied"),
                        copy.isLarge()));
    }

    private CopyConstraints constraints(CopyTree tree) {
        return new CopyConstraints(helpers, tree, recordChecks);
    }

    private void each(BiConsumer<CopyTree, TableCopy> action) {
        trees.forEach(
                tree -> tree.copies.stream().filter(TableCopy::storesRows).forEach(copy -> action.accept(tree, copy)));
    }
}
