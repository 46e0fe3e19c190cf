package io.firnid.migrations.internal.plan.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.live.Phases;
import io.firnid.migrations.internal.rules.RowChecks;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableFacts;
import io.firnid.migrations.internal.sql.Definitions;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The indexes and constraints that a run wants beside the user's, and the steps that make what exists equal to that.
 * Only tables that store rows get any. A twin's name holds a hash of its definition, so one that is out of date is
 * simply not among those wanted.
 */
final class Twins {
    private record WantedIndex(Table table, String name, boolean unique, String body) {}

    private record WantedConstraint(
            Table table,
            String name,
            List<String> add,
            boolean validate,
            List<Table> locks,
            List<Check> first,
            Phase from) {}

    private final HelperObjects helpers;
    private final Schema schema;
    private final List<WantedIndex> indexes = new ArrayList<>();
    private final List<WantedConstraint> constraints = new ArrayList<>();
    private final Map<Long, String> indexNames = new HashMap<>();
    private final Map<Long, String> constraintNames = new HashMap<>();
    private final Set<List<Object>> wanted = new HashSet<>();
    private final Map<List<Object>, Integer> repeats = new HashMap<>();

    Twins(HelperObjects helpers) {
        this.helpers = helpers;
        this.schema = helpers.schema();
    }

    String nameOfTwin(Index original) {
        return requireNonNull(indexNames.get(original.oid()));
    }

    String nameOfTwin(Constraint original) {
        return requireNonNull(constraintNames.get(original.oid()));
    }

    /** The user's indexes over the columns of a table that have helpers. */
    List<Index> originals(Table table) {
        Set<String> old = helpers.renames(table).keySet();
        String spare = helpers.fixedName(table, table.name(), "legacy");
        return schema.indexes(table).stream()
                .filter(index -> index.valid()
                        && index.uses(old)
                        && !helpers.owns(index)
                        && !index.name().equals(spare))
                .toList();
    }

    /** Wants an index like one of the user's, over the helper columns. */
    public void index(Index original) {
        boolean unique = original.unique();
        Table table = schema.table(original.table());
        String body = Definitions.replaceColumns(helpers.migration().widened(original.body()), helpers.renames(table));
        Map<String, String> existing = schema.indexes(table).stream()
                .filter(index -> index.unique() == unique)
                .collect(toMap(Index::name, Index::body));
        String name = name(table, original.name(), "new", (unique ? "UNIQUE " : "") + body, body, existing);
        indexNames.put(original.oid(), name);
        index(table, name, unique, body);
    }

    void index(Table table, String name, boolean unique, String body) {
        indexes.add(new WantedIndex(table, name, unique, body));
        wanted.add(List.of(table, name));
    }

    /** The wanted indexes, for the copies to build. */
    List<Index> indexes() {
        return IntStream.range(0, indexes.size())
                .mapToObj(i -> Index.planned(
                        indexes.get(i).table(),
                        (i + 1L) << 32,
                        0,
                        indexes.get(i).name(),
                        indexes.get(i).unique(),
                        indexes.get(i).body(),
                        List.of()))
                .toList();
    }

    /**
     * Wants a foreign key that checks when one of the user's does, and takes no action. {@code SET CONSTRAINTS} with the original's name does not reach it, so
     * a deferrable one waits for the commit anyway.
     *
     * @param columns what stands between {@code FOREIGN KEY} and the actions
     */
    void foreignKey(Constraint original, String role, String columns) {
        Table table = schema.table(original.table());
        String definition = "FOREIGN KEY " + columns + (original.deferrable() ? " DEFERRABLE INITIALLY DEFERRED" : "")
                + (original.enforced() ? "" : " NOT ENFORCED");
        twin(original, role, definition, List.of(schema.table(original.parent()), table), List.of(), Phase.CONSTRAIN);
    }

    /** A foreign key's columns and parent, with each column on either side replaced by its helper. */
    String columns(Constraint original) {
        Map<String, String> own = helpers.renames(schema.table(original.table()));
        Table parent = schema.table(original.parent());
        Map<String, String> theirs = helpers.renames(parent);
        return Template.of("(<columns>) REFERENCES <parent> (<keys>)")
                .with("columns", join(original.columns(), column -> own.getOrDefault(column, identifier(column))))
                .with("parent", parent.sql())
                .with("keys", join(original.parentColumns(), column -> theirs.getOrDefault(column, identifier(column))))
                .fill();
    }

    /** Wants a check like one of the user's. Added unseen, one that old rows break would refuse the application's updates. */
    void check(Constraint original, Phase from) {
        Table table = schema.table(original.table());
        Map<String, String> renames = helpers.renames(table);
        boolean newValues = helpers.migration().columns(helpers.root(table)).stream()
                .anyMatch(column -> !column.translated().isEmpty()
                        && original.columns().contains(column.tableColumn().name()));
        Check holds = RowChecks.holds(
                original,
                table,
                Definitions.replaceColumns(helpers.migration().widened(original.condition()), renames));
        twin(
                original,
                "new",
                Definitions.replaceColumns(helpers.migration().widened(original.definition()), renames),
                List.of(table),
                newValues && original.enforced() ? List.of(holds) : List.of(),
                from);
    }

    /** Wants a check of the run's own, which a statement adds as NOT VALID. */
    String check(Table table, String name, String add, Phase from) {
        constraints.add(new WantedConstraint(table, name, List.of(add), true, List.of(table), List.of(), from));
        wanted.add(List.of(table, name));
        return name;
    }

    private void twin(
            Constraint original, String role, String definition, List<Table> locks, List<Check> first, Phase from) {
        Table table = schema.table(original.table());
        String name = name(
                table,
                original.name(),
                role,
                definition,
                definition,
                schema.constraints(table).stream().collect(toMap(Constraint::name, Constraint::definition)));
        if (role.equals("new")) {
            constraintNames.put(original.oid(), name);
        }
        List<String> add = concat(
                List.of(Ddl.add(table, name, definition, false)),
                original.isForeignKey() ? List.of(Ddl.checkLast(table, name)) : List.<String>of());
        constraints.add(new WantedConstraint(
                table,
                name,
                add,
                original.valid() || Phases.awaitsValidation(helpers.state(), table, original.name()),
                locks,
                first,
                from));
        wanted.add(List.of(table, name));
    }

    /** The first release named a twin after its original alone; such a one is kept while its text still agrees. */
    private String name(
            Table table, String stem, String role, String definition, String text, Map<String, String> existing) {
        String first = helpers.state().nameFor(table.name(), stem, role);
        if (Definitions.alike(existing.getOrDefault(first, ""), text)) {
            return first;
        }
        String suffix = helpers.twinSuffix(
                table, role, definition + repeats.merge(List.of(table, role, definition), 1, Integer::sum));
        return existing.keySet().stream()
                .filter(name -> name.endsWith(suffix))
                .findFirst()
                // A restore makes constraints in the order of their names, so a twin's must sort after its original's.
                .orElse(SqlText.name(stem, SqlText.fits(stem + suffix) ? suffix : "~" + suffix));
    }

    /** Drops the twins that are not wanted, and with such an index the twin foreign keys that are bound to it. */
    List<PlanStep> dropStale() {
        Ddl ddl = new Ddl(schema);
        List<PlanStep> steps = new ArrayList<>();
        for (Table table : schema.details().facts().stream()
                .filter(TableFacts::owned)
                .map(facts -> schema.table(facts.table()))
                .filter(table -> table.kind().equals("r"))
                .toList()) {
            for (Constraint constraint : schema.constraints(table)) {
                if (helpers.owns(constraint) && !constraint.inherited() && isStale(table, constraint)) {
                    steps.add(PlanStep.locked(
                            "Drop the stale constraint " + constraint.name(),
                            constraint.isForeignKey()
                                    ? List.of(schema.table(constraint.parent()), table)
                                    : List.of(table),
                            List.of(ddl.drop(constraint))));
                }
            }
        }
        for (Index index : schema.details().indexes()) {
            if (isStale(index) && schema.facts(schema.table(index.table())).owned()) {
                steps.add(PlanStep.locked(
                        "Drop the stale index " + index.name(),
                        List.of(schema.table(index.table())),
                        List.of(ddl.drop(index))));
            }
        }
        return steps;
    }

    private boolean isStale(Index index) {
        return helpers.owns(index)
                && index.parent() == 0
                && !wanted.contains(List.<Object>of(schema.table(index.table()), index.name()));
    }

    private boolean isStale(Table table, Constraint constraint) {
        return !wanted.contains(List.<Object>of(table, constraint.name()))
                || (constraint.isForeignKey()
                        && schema.indexes(schema.table(constraint.parent())).stream()
                                .anyMatch(index -> index.oid() == constraint.index() && isStale(index)));
    }

    /** Builds the indexes that a change of the schema since the swap calls for. */
    public List<PlanStep> build() {
        return indexes.stream()
                .flatMap(index -> build(schema, index.table(), index.name(), index.unique(), index.body()).stream())
                .toList();
    }

    /** A build that was cut short leaves an invalid index, which IF NOT EXISTS would take for done. */
    static List<PlanStep> build(Schema schema, Table table, String name, boolean unique, String body) {
        Optional<Index> found = schema.indexes(table).stream()
                .filter(index -> index.name().equals(name))
                .findFirst();
        List<String> sql = concat(
                found.map(invalid -> "DROP INDEX CONCURRENTLY " + table.inSameSchema(name)).stream()
                        .toList(),
                List.of("CREATE " + (unique ? "UNIQUE " : "") + "INDEX CONCURRENTLY " + identifier(name) + " ON "
                        + table.sql() + " " + body));
        return found.filter(Index::valid).isPresent()
                ? List.of()
                : List.of(new PlanStep.BuildIndex("Build the index " + name, table, sql));
    }

    /** Adds the constraints that are wanted by a phase without a scan, then validates them without stopping writers. */
    List<PlanStep> constrain(Phase phase) {
        List<PlanStep> steps = new ArrayList<>();
        for (WantedConstraint constraint : constraints.stream()
                .filter(each -> each.from().compareTo(phase) <= 0)
                .toList()) {
            Table table = constraint.table();
            Optional<Constraint> found = schema.constraints(table).stream()
                    .filter(each -> each.name().equals(constraint.name()) && !isStale(table, each))
                    .findFirst();
            if (found.isEmpty()) {
                steps.add(new PlanStep.CheckRows(
                        "Try the check " + constraint.name() + " on the new columns", constraint.first()));
                steps.add(PlanStep.locked(
                        "Add the constraint " + constraint.name(), constraint.locks(), constraint.add()));
            }
            if (constraint.validate() && found.filter(Constraint::valid).isEmpty()) {
                steps.add(PlanStep.of(
                        "Validate the constraint " + constraint.name(), Ddl.validate(table, constraint.name())));
            }
        }
        return steps;
    }
}
