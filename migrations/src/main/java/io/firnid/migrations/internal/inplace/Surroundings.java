package io.firnid.migrations.internal.inplace;

import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Dependent;
import io.firnid.migrations.internal.catalog.Dependents;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.report.SqlStep;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.report.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The statements that lock the tables, clear the way for their rewrite, and restore what was in the way. */
final class Surroundings {
    private static final String HOSTS = """
            WITH subject(class, oid) AS (SELECT ?::regclass, ?::oid)
            SELECT polrelid FROM subject s JOIN pg_policy o ON (o.tableoid, o.oid) = (s.class, s.oid)
            UNION SELECT ev_class FROM subject s JOIN pg_rewrite o ON (o.tableoid, o.oid) = (s.class, s.oid)
            UNION SELECT tgrelid FROM subject s JOIN pg_trigger o ON (o.tableoid, o.oid) = (s.class, s.oid)
            UNION SELECT unnest(ARRAY[conrelid, confrelid])
                  FROM subject s JOIN pg_constraint o ON (o.tableoid, o.oid) = (s.class, s.oid) AND contype = 'f'""";

    private final Catalog catalog;
    private final Set<Table> tables;
    private final Dependents dependents;
    private final List<Dependent> views;
    private final Set<Table> bystanders = new LinkedHashSet<>();
    private final List<String> triggerStates;

    Surroundings(Catalog catalog, Findings findings, Set<Table> tables, Dependents dependents) throws SQLException {
        this.catalog = catalog;
        this.tables = tables;
        this.dependents = dependents;
        views = reversed(dependents.others()).stream()
                .filter(other -> other.kind() == Dependent.Kind.VIEW)
                .toList();
        for (Dependent dependent : dependents.all()) {
            for (long oid : catalog.database()
                    .list(HOSTS, row -> row.getLong(1), dependent.kind().catalog(), dependent.oid())) {
                bystanders.addAll(catalog.family(catalog.table(oid)));
            }
        }
        bystanders.removeIf(host -> tables.contains(host) || views.stream().anyMatch(view -> view.oid() == host.oid()));
        triggerStates = Attachments.triggerStates(catalog, dependents, findings);
        Attachments.warnOfLabels(catalog, dependents, findings);
        dependents.problems().forEach(findings::problem);
        views.stream()
                .filter(view -> !view.finish().isEmpty())
                .forEach(view ->
                        findings.warning("The " + view.label() + " is refreshed, so it will show today's rows."));
        if (!catalog.database().holds("SELECT has_database_privilege(current_database(), 'TEMPORARY')")) {
            findings.problem("This role may not create temporary tables. Grant it TEMPORARY on the database.");
        }
    }

    /** Taking down a policy, rule, trigger or foreign key locks its table too, although that is not rewritten. */
    List<String> locked() throws SQLException {
        List<String> names = new ArrayList<>(tables.stream().map(Table::label).toList());
        for (Dependent view : views) {
            names.add(catalog.table(view.oid()).label());
        }
        bystanders.forEach(host -> names.add(host.label()));
        return names;
    }

    /**
     * Views come first, as they do for a reader, or the two would deadlock. {@code LOCK} on a view would take every table
     * under it too; handing it to its own owner locks the view alone.
     */
    List<String> lock() throws SQLException {
        List<String> statements = new ArrayList<>();
        for (Dependent view : views) {
            statements.add(catalog.database()
                    .text(
                            "SELECT format('ALTER TABLE %s OWNER TO %s', oid::regclass, relowner::regrole) FROM pg_class WHERE oid = ?::oid",
                            view.oid()));
        }
        statements.add(
                tables.stream().map(Table::sql).collect(joining(", ", "LOCK TABLE ", " IN ACCESS EXCLUSIVE MODE")));
        return statements;
    }

    /** Forced row security would hide rows from their owner, and hidden rows would get no key. */
    List<String> forceRowSecurity(boolean force) {
        return tables.stream()
                .filter(Table::forcesRowSecurity)
                .map(table -> "ALTER TABLE " + table.sql() + (force ? "" : " NO") + " FORCE ROW LEVEL SECURITY")
                .toList();
    }

    List<String> takeDown(List<Place> changing) {
        List<String> statements = new ArrayList<>();
        statements.addAll(all(reversed(dependents.others()), Dependent::takeDown));
        statements.addAll(all(dependents.foreignKeys(), Dependent::takeDown));
        statements.addAll(all(dependents.tableIndexes(), Dependent::takeDown));
        if (!changing.isEmpty()) {
            statements.add(Drift.foreignKeys(changing));
        }
        return statements;
    }

    List<Step> putBack() {
        List<String> indexes = new ArrayList<>(all(dependents.tableIndexes(), Dependent::putBack));
        indexes.addAll(all(reversed(dependents.tableIndexes()), Dependent::finish));
        List<Step> steps = new ArrayList<>(List.of(
                new SqlStep("Put back indexes", indexes),
                new SqlStep("Put back foreign keys", all(dependents.foreignKeys(), Dependent::putBack)),
                new SqlStep("Restore the states of their triggers", triggerStates)));
        boolean grants =
                dependents.others().stream().anyMatch(other -> other.kind().carriesOthers());
        if (grants) {
            steps.add(SqlStep.of(
                    "Prepare to restore grants",
                    Sql.resource(Surroundings.class, "undo-default-grants.sql").stripTrailing()));
        }
        dependents.others().forEach(other -> steps.add(new SqlStep("Put back the " + other.label(), other.putBack())));
        if (grants) {
            steps.add(SqlStep.of("Finish restoring grants", "DROP PROCEDURE pg_temp.firnid_undo_default_grants"));
        }
        return steps;
    }

    /** A refresh must see what the view's owner would see on any other day. */
    List<String> refresh() {
        List<String> refreshes = all(dependents.others(), Dependent::finish);
        return refreshes.isEmpty()
                ? refreshes
                : Stream.concat(
                                Stream.of("SET LOCAL row_security = on", "SET LOCAL timezone = DEFAULT"),
                                refreshes.stream())
                        .toList();
    }

    private static List<String> all(List<Dependent> objects, Function<Dependent, List<String>> statements) {
        return objects.stream().map(statements).flatMap(List::stream).toList();
    }

    private static List<Dependent> reversed(List<Dependent> objects) {
        List<Dependent> copy = new ArrayList<>(objects);
        Collections.reverse(copy);
        return copy;
    }
}
