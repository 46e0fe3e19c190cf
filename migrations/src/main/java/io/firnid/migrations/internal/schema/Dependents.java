package io.firnid.migrations.internal.schema;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Everything built on some columns, at any depth. What cannot be rebuilt is among the problems, so nothing is dropped
 * unseen.
 *
 * @param indexes the indexes of the columns' tables, those of a partitioned table before those of its partitions
 * @param foreignKeys those from or to the columns, those of partitions first and otherwise in the order of creation
 * @param others views, functions and what hangs on them or on the tables, each after all that it needs
 * @param triggers those that name a column; a view's go with the view
 */
public record Dependents(
        List<Index> indexes,
        List<Constraint> foreignKeys,
        List<Constraint> checks,
        List<Definition> others,
        List<Trigger> triggers,
        List<RuleFinding> problems) {
    public static Dependents of(Schema schema, Collection<TableColumn> origins) {
        Map<Long, Set<String>> columns = new LinkedHashMap<>();
        for (TableColumn origin : origins) {
            schema.family(origin)
                    .forEach(tableColumn -> columns.computeIfAbsent(
                                    tableColumn.table().oid(), absent -> new HashSet<>())
                            .add(tableColumn.name()));
        }
        List<Index> indexes = new ArrayList<>();
        List<Constraint> checks = new ArrayList<>();
        List<Trigger> triggers = new ArrayList<>();
        Set<Constraint> foreignKeys = new HashSet<>();
        DependencyWalk walk = new DependencyWalk(schema);
        columns.forEach((oid, names) -> {
            Table table = schema.table(oid);
            List<Index> own = schema.indexes(table).stream()
                    .filter(index -> index.uses(names))
                    .toList();
            indexes.addAll(own);
            for (Constraint constraint : schema.constraints(table)) {
                if (!Collections.disjoint(constraint.columns(), names)
                        && !constraint.type().equals("n")) {
                    (constraint.isCheck() ? checks : foreignKeys).add(constraint);
                }
            }
            schema.foreignKeysTo(table).stream()
                    .filter(key -> own.stream().anyMatch(index -> index.oid() == key.index()))
                    .forEach(foreignKeys::add);
            for (Dependency user : schema.dependencies(oid, false)) {
                if (user.wholeRow() || names.contains(user.column())) {
                    if (user.kind().equals("TRIGGER")) {
                        schema.triggers(table).stream()
                                .filter(trigger -> trigger.oid() == user.oid())
                                .forEach(triggers::add);
                    } else {
                        walk.visit(user, "a column of " + table + " that changes");
                    }
                }
            }
        });
        return walk.result(indexes, foreignKeys, checks, triggers);
    }

    /** Everything on some tables that are replaced as a whole. */
    public static Dependents ofTables(Schema schema, Collection<Table> tables) {
        DependencyWalk walk = new DependencyWalk(schema);
        List<Index> indexes = new ArrayList<>();
        List<Constraint> checks = new ArrayList<>();
        List<Trigger> triggers = new ArrayList<>();
        Set<Constraint> foreignKeys = new HashSet<>();
        for (Table table : tables) {
            indexes.addAll(schema.indexes(table));
            schema.constraints(table)
                    .forEach(constraint -> (constraint.isForeignKey() ? foreignKeys : checks).add(constraint));
            foreignKeys.addAll(schema.foreignKeysTo(table));
            schema.triggers(table).stream()
                    .filter(trigger -> trigger.parent() == 0 && !trigger.isFirnids())
                    .forEach(triggers::add);
            for (Dependency user : schema.dependencies(table.oid(), false)) {
                boolean own = user.kind().equals("TRIGGER")
                        && schema.triggers(table).stream().anyMatch(trigger -> trigger.oid() == user.oid());
                if (user.kind().equals("TRIGGER") && !own) {
                    walk.problems.add(Code.CANNOT_REBUILD.of(
                            user.label(),
                            "The " + user.label() + " depends on " + table + ", and Firnid cannot rebuild it.",
                            DependencyWalk.REMEDY));
                } else if (!own && !user.kind().equals("GENERATED")) {
                    walk.visit(user, table.label());
                }
            }
        }
        return walk.result(indexes, foreignKeys, checks, triggers);
    }

    /** How many partitioned tables lie above a table. */
    public static int depth(Schema schema, long oid) {
        Table table = schema.table(oid);
        return table.partition() ? 1 + depth(schema, table.parents().get(0)) : 0;
    }

    public Dependents withChecks(List<Constraint> others) {
        return new Dependents(indexes, foreignKeys, others, this.others, triggers, problems);
    }

    public List<Definition> views() {
        return others.stream()
                .filter(other -> other.kind() == Definition.ObjectKind.VIEW)
                .toList();
    }

    private static final class DependencyWalk {
        private static final String REMEDY = "Drop it first, and create it again afterwards.";
        private final Schema schema;
        private final Set<String> seen = new HashSet<>();
        private final Set<String> open = new HashSet<>();
        private final Deque<Definition> carriers = new ArrayDeque<>();
        private final List<Definition> leaves = new ArrayList<>();
        private final List<Trigger> triggers = new ArrayList<>();
        private final Set<RuleFinding> problems = new LinkedHashSet<>();

        DependencyWalk(Schema schema) {
            this.schema = schema;
        }

        Dependents result(
                List<Index> indexes, Set<Constraint> foreignKeys, List<Constraint> checks, List<Trigger> own) {
            return new Dependents(
                    indexes.stream()
                            .sorted(Comparator.comparingInt(index -> depth(schema, index.table())))
                            .toList(),
                    foreignKeys.stream()
                            .sorted(Comparator.<Constraint>comparingInt(key -> -depth(schema, key.table()))
                                    .thenComparingLong(Constraint::oid))
                            .toList(),
                    checks,
                    concat(carriers, leaves),
                    concat(own, triggers).stream().distinct().toList(),
                    List.copyOf(problems));
        }

        void visit(Dependency user, String used) {
            String label = user.label();
            String id = user.kind() + user.oid();
            if (open.contains(id)) {
                problems.add(Code.CANNOT_REBUILD.of(
                        label, "The " + label + " depends on itself through " + used + ".", REMEDY));
            } else if (user.kind().equals("GENERATED")) {
                problems.add(Code.GENERATED_COLUMN.of(
                        label,
                        "The generated " + label + " is computed from " + used + ", which PostgreSQL cannot retype.",
                        "Use `firnid prepare`; or drop the generated column first, and add it again afterwards."));
            } else if (user.kind().equals("OTHER") || (user.kind().equals("TRIGGER") && user.onFunction())) {
                problems.add(Code.CANNOT_REBUILD.of(
                        label, "The " + label + " depends on " + used + ", and Firnid cannot rebuild it.", REMEDY));
            } else if (user.kind().equals("TRIGGER")) {
                schema.triggers(schema.table(user.base())).stream()
                        .filter(trigger -> trigger.oid() == user.oid())
                        .forEach(triggers::add);
            } else if (seen.add(id)) {
                Definition definition = schema.definition(Definition.ObjectKind.valueOf(user.kind()), user.oid());
                for (String obstacle : definition.obstacles()) {
                    int split = obstacle.lastIndexOf('\n');
                    problems.add(Code.PRIVILEGE.of(
                            label, "The " + label + " " + obstacle.substring(0, split), obstacle.substring(split + 1)));
                }
                if (definition.kind().carriesOthers()) {
                    open.add(id);
                    schema.dependencies(user.oid(), definition.kind() == Definition.ObjectKind.FUNCTION)
                            .forEach(above -> visit(above, "the " + label));
                    open.remove(id);
                    carriers.addFirst(definition);
                } else {
                    leaves.add(definition);
                }
            }
        }
    }
}
