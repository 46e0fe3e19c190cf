package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.join;
import static java.util.stream.Collectors.toSet;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.Rebuild;
import io.firnid.migrations.internal.plan.RecordParts;
import io.firnid.migrations.internal.plan.live.QuietTriggers;
import io.firnid.migrations.internal.plan.live.Twins;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.FreeNames;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.Trigger;
import io.firnid.migrations.internal.sql.Text;
import io.firnid.migrations.internal.state.RunState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Everything that the in-place run would leave on the new columns, made beforehand on the helpers: indexes, foreign keys
 * and checks. One more check on each table proves its helpers filled, and spares SET NOT NULL its scan.
 */
final class PreparedTwins {
    final Twins twins;

    /** The user's objects that the cutover takes down, with the triggers whose conditions it restores. */
    final Dependents dependents;

    /** The indexes of the legacy keys and the public IDs, under the names that they get. */
    final List<Index> newIndexes = new ArrayList<>();

    /** The foreign keys whose index exists only from the cutover on, and which are therefore validated after it. */
    final Set<Constraint> late = new LinkedHashSet<>();

    final Map<Table, String> proofs = new LinkedHashMap<>();
    final Map<KeyChange, String> recordChecks = new LinkedHashMap<>();

    private final HelperObjects helpers;
    private final Migration migration;
    private final Schema schema;

    PreparedTwins(HelperObjects helpers, Dependents dependents) {
        this.helpers = helpers;
        this.migration = helpers.migration();
        this.schema = helpers.schema();
        this.twins = new Twins(helpers);
        this.dependents = dependents;
        FreeNames names = new FreeNames(schema);
        for (Table leaf : helpers.leaves()) {
            List<String> mapped = migration.columns(helpers.root(leaf)).stream()
                    .filter(column -> !column.translated().isEmpty())
                    .map(column -> column.tableColumn().name())
                    .toList();
            twins.originals(leaf).stream()
                    .filter(index -> !index.exclusion())
                    .forEach(index -> twins.index(
                            index, "new", index.unique(), index.mayRefuseNull(mapped) ? Phase.CONSTRAIN : Phase.INDEX));
            prove(leaf);
        }
        migration.publicIds().stream()
                .filter(publicId -> !publicId.indexed())
                .forEach(publicId -> unique(publicId.table(), publicId.name(), publicId.name(), "public_id", names));
        for (KeyChange key : migration.keys()) {
            key.legacyColumn()
                    .filter(name -> !key.becomesPublicId())
                    .ifPresent(name -> unique(key.table(), name, key.key().name(), "legacy", names));
            key.timed().ifPresent(format -> {
                recordChecks.put(key, RecordParts.checkName(key, format, names));
                schema.leaves(key.table())
                        .forEach(leaf -> twins.check(
                                leaf,
                                recordTwin(leaf),
                                RecordParts.addCheck(
                                        key, leaf, recordTwin(leaf), helpers.sql(key.key()), floor(key), false),
                                Phase.CONSTRAIN));
            });
        }
        dependents.checks().stream()
                .filter(check -> !schema.table(check.table()).isPartitioned())
                .forEach(check -> twins.check(check, Phase.CONSTRAIN));
        Set<Long> rebuilt = dependents.indexes().stream().map(Index::oid).collect(toSet());
        for (Constraint key : dependents.foreignKeys().stream()
                .sorted(Comparator.comparingLong(Constraint::oid))
                .toList()) {
            boolean moves = !Collections.disjoint(
                    key.parentColumns(),
                    helpers.renames(schema.table(key.parent())).keySet());
            if (rebuilt.contains(key.index()) && !(moves && twins.names().containsKey(key.index()))) {
                late.add(key);
            } else if (!schema.table(key.table()).isPartitioned()) {
                twins.foreignKey(key);
            }
        }
    }

    /** What depends on the changing columns, without the run's own objects. */
    static Dependents usersOnly(HelperObjects helpers) {
        Schema schema = helpers.schema();
        Dependents all = Dependents.of(schema, helpers.migration().retyped());
        Stream<Trigger> wrapped = helpers.migration().tables().stream()
                .flatMap(table -> new QuietTriggers(schema).of(table).stream())
                .filter(trigger -> QuietTriggers.isWrapped(trigger.definition()));
        return new Dependents(
                all.indexes().stream().filter(index -> !helpers.owns(index)).toList(),
                all.foreignKeys().stream().filter(key -> !helpers.owns(key)).toList(),
                all.checks().stream().filter(check -> !helpers.owns(check)).toList(),
                all.others(),
                Stream.concat(all.triggers().stream().filter(trigger -> !trigger.isFirnids()), wrapped)
                        .distinct()
                        .toList(),
                all.problems());
    }

    /** The twin of the check that will carry the record. */
    String recordTwin(Table leaf) {
        return helpers.fixedName(leaf, leaf.name(), "record");
    }

    String floor(KeyChange key) {
        return "(" + helpers.state().details(RunState.MAP, key.table().sql()) + " ->> 'floor')";
    }

    private void unique(Table table, String column, String columnNow, String role, FreeNames names) {
        String body = "(" + join(concat(List.of(columnNow), migration.partitionColumns(table)), Sql::identifier) + ")";
        for (Index index : Rebuild.uniqueIndex(migration, table, column, names, newIndexes.size() + 1L)) {
            Table member = schema.table(index.table());
            newIndexes.add(index);
            if (!member.isPartitioned()) {
                twins.names()
                        .put(
                                index.oid(),
                                twins.index(
                                        member,
                                        helpers.fixedName(member, member.name(), role),
                                        true,
                                        body,
                                        Phase.INDEX));
            }
        }
    }

    /**
     * Where values are kept, the check is the whole verification: no row can differ for as long as it stands. It says nothing
     * twice, since the server parses it anew for each statement that writes.
     */
    private void prove(Table leaf) {
        Set<String> conditions = new TreeSet<>();
        for (ColumnChange column : migration.columns(helpers.root(leaf))) {
            String helper = helpers.sql(column.tableColumn());
            boolean required = schema.column(leaf, column.tableColumn().name())
                    .orElseThrow()
                    .column()
                    .notNull();
            if (required) {
                conditions.add(helper + " IS NOT NULL");
            }
            if (column.translated().isEmpty()) {
                conditions.add(helper + " IS NOT DISTINCT FROM " + column.value("", (link, old) -> old));
            } else if (!required && !OneWayTriggers.mayBecomeNull(column)) {
                conditions.add(
                        "(" + helper + " IS NULL) = (" + column.tableColumn().sql() + " IS NULL)");
            }
        }
        migration.publicId(helpers.root(leaf)).ifPresent(publicId -> conditions.add(publicId.sql() + " IS NOT NULL"));
        if (!conditions.isEmpty()) {
            String definition = "CHECK (" + String.join(" AND ", conditions) + ")";
            String name = Text.name(leaf.name() + "_filled", helpers.twinSuffix(leaf, "filled", definition));
            proofs.put(leaf, twins.check(leaf, name, Ddl.add(leaf, name, definition, false), Phase.CONSTRAIN));
        }
    }
}
