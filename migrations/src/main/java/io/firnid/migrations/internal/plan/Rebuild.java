package io.firnid.migrations.internal.plan;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.stream.Collectors.toMap;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.FreeNames;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Takes down what depends on some columns, and puts it back afterwards: from its text, or by giving its name to a twin.
 * An object of a partitioned table is always made from its text, and then adopts those of the partitions.
 *
 * @param twins by the oid of an index, the name of its twin; an index that is its own twin stays
 * @param edit changes a definition's text before it is put back
 * @param widened does so for an index or a check besides
 */
public record Rebuild(
        Schema schema,
        Dependents dependents,
        Map<Long, String> twins,
        UnaryOperator<String> edit,
        UnaryOperator<String> widened) {
    /** The tables, the views over them, and the tables on which something else is rebuilt. */
    public Locks locks(List<Table> tables) {
        List<Table> views = reversed(dependents.views()).stream()
                .map(view -> schema.table(view.oid()))
                .toList();
        Set<Table> others = new LinkedHashSet<>(views);
        Stream.of(
                        dependents.others().stream().map(Definition::host),
                        dependents.foreignKeys().stream().flatMap(key -> Stream.of(key.table(), key.parent())))
                .flatMap(oids -> oids)
                .filter(oid -> oid != 0)
                .distinct()
                .forEach(oid -> others.addAll(schema.family(schema.table(oid))));
        tables.forEach(others::remove);
        return new Locks(
                views.stream()
                        .map(view -> view.alter("OWNER TO " + schema.facts(view).owner()))
                        .toList(),
                tables,
                List.copyOf(others));
    }

    /** Takes all down, and checks that nothing else has come to use the columns. */
    public List<String> takeDown(List<TableColumn> columns) {
        Ddl ddl = new Ddl(schema);
        return concat(
                dependents.triggers().stream().map(ddl::drop).toList(),
                takeDownOthers(),
                concat(dependents.foreignKeys(), dependents.checks()).stream()
                        .filter(constraint -> !constraint.inherited())
                        .map(ddl::drop)
                        .toList(),
                SchemaDrift.leftOver(schema, columns),
                dependents.indexes().stream()
                        .filter(index -> index.parent() == 0 && !stays(index))
                        .map(ddl::drop)
                        .toList());
    }

    /** Takes down the views, functions, rules, policies and statistics. */
    public List<String> takeDownOthers() {
        return reversed(dependents.others()).stream()
                .flatMap(other -> other.takeDown().stream())
                .toList();
    }

    private boolean stays(Index index) {
        return index.name().equals(twins.get(index.oid()));
    }

    /** Puts back indexes, those of a partitioned table before those of its partitions. */
    public List<String> indexes(List<Index> indexes) {
        Ddl ddl = new Ddl(schema);
        Map<Long, Index> byOid = indexes.stream().collect(toMap(Index::oid, index -> index));
        List<String> sql = new ArrayList<>();
        for (Index index : indexes) {
            String twin = twins.get(index.oid());
            if (!stays(index)) {
                sql.addAll(
                        twin == null
                                ? ddl.create(index, widened.apply(edit.apply(index.definition())))
                                : List.of(ddl.adopt(index, twin)));
            }
        }
        for (Index index : reversed(indexes)) {
            Index parent = byOid.get(index.parent());
            if (parent != null) {
                sql.add("ALTER INDEX " + schema.table(parent.table()).inSameSchema(parent.name()) + " ATTACH PARTITION "
                        + schema.table(index.table()).inSameSchema(index.name()));
            }
        }
        reversed(indexes).forEach(index -> sql.addAll(ddl.complete(index)));
        return sql;
    }

    /** Puts back checks or foreign keys. A partition's copy of a foreign key comes first, to keep its name. */
    public List<String> constraints(List<Constraint> constraints) {
        Ddl ddl = new Ddl(schema);
        List<String> sql = new ArrayList<>();
        for (Constraint constraint : constraints.stream()
                .sorted(Comparator.comparingInt(found -> -Dependents.depth(schema, found.table())))
                .toList()) {
            if (constraint.isForeignKey() || !constraint.inherited()) {
                String definition = edit.apply(
                        constraint.definition() + (constraint.valid() || !constraint.enforced() ? "" : " NOT VALID"));
                sql.add(Ddl.add(schema.table(constraint.table()), constraint.name(), widened.apply(definition), true));
            }
        }
        constraints.forEach(constraint -> sql.addAll(ddl.complete(constraint)));
        if (schema.server().superuser()) {
            constraints.stream()
                    .filter(Constraint::isForeignKey)
                    .forEach(key -> schema.details()
                            .foreignKeyTriggers()
                            .getOrDefault(key.oid(), List.of())
                            .forEach(command -> sql.add(SqlText.dynamic(command))));
        }
        return sql;
    }

    /** Puts back views, functions, rules, policies, statistics and triggers. A materialised view comes back empty. */
    public List<PlanStep> others() {
        List<PlanStep> steps = new ArrayList<>();
        for (Definition other : dependents.others()) {
            String was = other.text().replaceFirst("[;\\n]+$", "");
            String now = edit.apply(other.text()).replaceFirst("[;\\n]+$", "");
            steps.add(PlanStep.of(
                    "Put back the " + other.label(),
                    concat(
                            other.putBack().stream()
                                    .map(statement -> was.equals(now) ? statement : statement.replace(was, now))
                                    // The driver stops dividing statements at a BEGIN ATOMIC, so it must not see one.
                                    .map(statement -> statement.startsWith("CREATE OR REPLACE ")
                                            ? SqlText.dynamic(SqlText.quoted(statement))
                                            : statement)
                                    .toList(),
                            other.kind() == Definition.ObjectKind.VIEW
                                    ? indexes(schema.indexes(schema.table(other.oid())))
                                    : List.<String>of())));
        }
        if (dependents.others().stream()
                .anyMatch(other -> other.kind().carriesOthers() || other.kind() == Definition.ObjectKind.TABLE)) {
            steps.add(
                    0,
                    PlanStep.of(
                            "Prepare to restore grants",
                            Sql.resource(Rebuild.class, "undo-default-grants.sql")
                                    .stripTrailing()));
            steps.add(PlanStep.of("Finish restoring grants", "DROP PROCEDURE pg_temp.firnid_undo_default_grants"));
        }
        steps.add(PlanStep.of(
                "Put back triggers",
                dependents.triggers().stream()
                        .flatMap(trigger -> new Ddl(schema).create(trigger, edit.apply(trigger.definition())).stream())
                        .toList()));
        return steps;
    }

    /** The materialised views that held rows, each after those that it reads. */
    public List<Table> stale() {
        return dependents.views().stream()
                .filter(Definition::refreshed)
                .map(view -> schema.table(view.oid()))
                .toList();
    }

    public static List<String> refresh(Table view) {
        return List.of(
                SessionSettings.withUserSettings("REFRESH MATERIALIZED VIEW " + view.sql()), "ANALYZE " + view.sql());
    }

    /** A unique index that does not exist yet, on a table and each of its partitions, for {@link #indexes} to make. */
    public static List<Index> uniqueIndex(
            Migration migration, Table table, String column, FreeNames names, long serial) {
        Schema schema = migration.schema();
        List<String> columns = concat(List.of(column), migration.partitionColumns(table));
        // Where the name is too long, the table's part gives way first, so that two indexes of a table stay apart.
        String suffix = "_" + SqlText.shortened(column, 32) + "_key";
        long offset = serial << 32;
        return schema.family(table).stream()
                .map(member -> Index.planned(
                        member,
                        offset + member.oid(),
                        member.equals(table) ? 0 : offset + member.parents().get(0),
                        names.free(member, member.name(), suffix),
                        true,
                        "USING btree (" + join(columns, Sql::identifier) + ")",
                        columns))
                .toList();
    }

    private static <T> List<T> reversed(List<T> items) {
        List<T> copy = new ArrayList<>(items);
        Collections.reverse(copy);
        return copy;
    }
}
