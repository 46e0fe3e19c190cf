package io.firnid.migrations.internal.plan.inplace;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.plan.Locks;
import io.firnid.migrations.internal.plan.OldSnapshots;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.Rebuild;
import io.firnid.migrations.internal.plan.SchemaDrift;
import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The frame that a migration and a revert share: lock, check, map the keys, take down what is in the way, rewrite each
 * table once, put everything back, verify. The planners fill it in, and it lays the steps out.
 */
final class Rewrite {
    final List<PlanStep> preparation = new ArrayList<>();

    final List<Index> newIndexes = new ArrayList<>();
    final List<Check> verification = new ArrayList<>();
    final List<PlanStep> additions = new ArrayList<>();
    final List<String> records = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    final List<String> cleanUp = new ArrayList<>();

    private final Migration migration;
    private final Schema schema;
    private final RunOptions options;
    private final List<Check> checks;
    private final Map<Table, Alteration> alterations = new LinkedHashMap<>();
    private final Map<KeyChange, KeyMap> maps = new LinkedHashMap<>();
    private final Map<KeyChange, List<String>> numberings = new HashMap<>();

    Rewrite(Migration migration, RunOptions options, List<Check> checks) {
        this.checks = checks;
        this.migration = migration;
        this.schema = migration.schema();
        this.options = options;
        migration.locked().forEach(this::of);
    }

    Alteration of(Table table) {
        return alterations.computeIfAbsent(table, Alteration::new);
    }

    /** A new map for a key, filled by a query and followed by further statements. */
    KeyMap newMap(KeyChange key, String oldType, String newType, String query, Function<KeyMap, List<String>> then) {
        KeyMap map = new KeyMap(maps.size() + 1, oldType, newType, options.lookupBytes());
        maps.put(key, map);
        numberings.put(
                key,
                concat(SessionSettings.inParallel("CREATE TABLE " + map.table() + " AS\n" + query), then.apply(map)));
        return map;
    }

    Optional<String> mapTable(KeyChange key) {
        return Optional.ofNullable(maps.get(key)).map(KeyMap::table);
    }

    KeyMap map(KeyChange key) {
        return requireNonNull(maps.get(key));
    }

    /** A rewrite carries checks over by itself, but a revert may have to remove a cast from one. */
    private Dependents dependents() {
        Dependents all = migration.dependents();
        return all.withChecks(all.checks().stream()
                .filter(check -> {
                    Table table = schema.table(check.table());
                    return (check.definition().contains(")::bigint")
                                    || !migration.widened(check.definition()).equals(check.definition()))
                            && schema.family(table).size() == 1
                            && table.parents().isEmpty()
                            && schema.record(table)
                                    .filter(record -> record.constraint().equals(check.name()))
                                    .isEmpty();
                })
                .toList());
    }

    PlanDraft.Steps steps() {
        Dependents dependents = dependents();
        // A role that may not create indexes leaves those of a plain table to the rewrite, which needs no such right.
        Map<Long, String> left = dependents.indexes().stream()
                .filter(index -> !schema.facts(schema.table(index.table())).mayCreate())
                .collect(toMap(Index::oid, Index::name));
        Rebuild rebuild = new Rebuild(schema, dependents, left, migration::restated, migration::widened);
        List<Table> tables = alterations.keySet().stream()
                .flatMap(table -> schema.family(table).stream())
                .distinct()
                .toList();

        Locks locks = rebuild.locks(tables);
        return new PlanDraft.Steps(
                locks, List.of(new PlanDraft.Stage(null, PlanStep.nonEmpty(steps(tables, locks, rebuild)))));
    }

    private List<PlanStep> steps(List<Table> tables, Locks locks, Rebuild rebuild) {
        if (tables.isEmpty()) {
            return List.of(PlanStep.of("Record the migration", records));
        }
        Set<TableColumn> changing = migration.retyped().stream()
                .flatMap(tableColumn -> schema.family(tableColumn).stream())
                .collect(toSet());
        List<PlanStep> rewrites = new ArrayList<>();
        List<PlanStep> completions = new ArrayList<>();
        List<String> digests = new ArrayList<>(
                List.of("CREATE TABLE " + Digest.BEFORE + " (number integer, n bigint, digest numeric)"));
        List<Check> comparisons = new ArrayList<>();
        alterations.forEach((table, alteration) -> {
            rewrites.add(PlanStep.of(
                    "Rewrite " + table, alteration.rewrite(schema.family(table).size())));
            completions.add(PlanStep.of("Complete " + table, alteration.after));
            // A row is known by its primary key or, without one, by all its columns; those that change are read apart.
            List<Column> identity = schema.columns(table).stream()
                    .filter(column ->
                            (table.primaryKey().isEmpty() || table.primaryKey().contains(column.name()))
                                    && !changing.contains(new TableColumn(table, column)))
                    .toList();
            int number = comparisons.size();
            digests.add("INSERT INTO " + Digest.BEFORE + " SELECT " + number + ", * FROM (\n"
                    + alteration.was.query(table, identity) + ") taken");
            comparisons.add(new Check(
                    Code.VERIFICATION,
                    table.label(),
                    Template.of("""
                    SELECT CASE WHEN was.n <> now.n THEN format('%s had %s rows and now has %s.', <label>, was.n, now.n)
                                ELSE format('%s: not every reference reaches the row that it did before.', <label>) END, ''
                    FROM <before> was, (<query>) now(n, digest)
                    WHERE was.number = <number> AND (was.n, was.digest) IS DISTINCT FROM (now.n, now.digest)""")
                            .with("label", literal(table.label()))
                            .with("before", Digest.BEFORE)
                            .with("query", alteration.now.query(table, identity))
                            .with("number", number)
                            .fill()));
        });

        Dependents dependents = rebuild.dependents();
        List<PlanStep> steps = new ArrayList<>(List.of(
                PlanStep.of(
                        "Set up the transaction",
                        SessionSettings.statement(options.lockTimeout(), true),
                        SessionSettings.UTC),
                awaitSnapshots("Wait for older snapshots"),
                PlanStep.of("Lock the tables", locks.statements()),
                PlanStep.of("Lift forced row security for the run", forceRowSecurity(tables, "NO FORCE")),
                PlanStep.of("Check that the schema is as planned", SchemaDrift.check(schema, tables, dependents)),
                new PlanStep.CheckRows("Check the data", checks)));
        steps.addAll(preparation);
        maps.forEach((key, map) -> steps.add(PlanStep.of(
                "Number the rows of " + key.table(),
                concat(requireNonNull(numberings.get(key)), List.of(map.functions())))));
        steps.add(PlanStep.of("Note the rows and their references", digests));
        steps.add(PlanStep.of("Take down what depends on the columns", rebuild.takeDown(migration.retyped())));
        steps.addAll(rewrites);
        steps.addAll(completions);
        steps.add(PlanStep.of("Build the indexes", rebuild.indexes(concat(dependents.indexes(), newIndexes))));
        steps.add(PlanStep.of(
                "Gather statistics",
                alterations.keySet().stream()
                        .map(table -> "ANALYZE " + table.sql())
                        .toList()));
        steps.add(PlanStep.of(
                "Put back constraints", rebuild.constraints(concat(dependents.checks(), dependents.foreignKeys()))));
        steps.addAll(rebuild.others());
        steps.add(new PlanStep.CheckRows("Verify rows, references and keys", concat(comparisons, verification)));
        steps.addAll(additions);
        steps.add(PlanStep.of(
                "Record the migration",
                concat(records, notes.stream().map(Check::noticeBlock).toList())));
        steps.add(PlanStep.of("Force row security again", forceRowSecurity(tables, "FORCE")));
        steps.add(PlanStep.of(
                "Refresh the materialised views",
                rebuild.stale().stream()
                        .flatMap(view -> Rebuild.refresh(view).stream())
                        .toList()));
        steps.add(PlanStep.of(
                "Drop the working tables",
                concat(
                        cleanUp,
                        maps.values().stream()
                                .flatMap(map -> map.drop().stream())
                                .toList(),
                        List.of("DROP TABLE " + Digest.BEFORE))));
        steps.add(awaitSnapshots("Wait for snapshots that were taken meanwhile"));
        return steps;
    }

    private PlanStep awaitSnapshots(String description) {
        List<Table> rewritten = alterations.values().stream()
                .filter(Alteration::rewrites)
                .flatMap(alteration -> schema.leaves(alteration.table).stream())
                .toList();
        return new PlanStep.AwaitSnapshots(
                description,
                rewritten.isEmpty() || options.accepted().covers(Code.OLD_SNAPSHOT, OldSnapshots.SUBJECT)
                        ? List.of()
                        : List.of(OldSnapshots.await(rewritten, options.lockTimeout())));
    }

    /** Forced row security would hide rows from their owner, and hidden rows would get no key. */
    private List<String> forceRowSecurity(List<Table> tables, String force) {
        return tables.stream()
                .filter(table -> schema.facts(table).forcesRowSecurity())
                .map(table -> table.alter(force + " ROW LEVEL SECURITY"))
                .toList();
    }
}
