package io.firnid.migrations.internal.inplace;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Dependents;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.report.ChangedTable;
import io.firnid.migrations.internal.report.SqlPlan;
import io.firnid.migrations.internal.report.SqlStep;
import io.firnid.migrations.internal.request.Limits;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.scope.Obstacles;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.verify.Digest;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The frame that a migration and a revert share: lock, check, map the keys, take down what is in the way, rewrite each
 * table once, put everything back, verify. The planners fill it in, and it lays the steps out.
 */
final class Rewrite {
    private static final int MAP_BYTES_PER_ROW = 110;

    final List<Step> preparation = new ArrayList<>();
    final List<String> checks = new ArrayList<>();
    final List<String> verification = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    final List<String> cleanUp = new ArrayList<>();
    final List<Plan.ReferenceChange> references = new ArrayList<>();

    /** For a revert: the hashes of definitions as they were before the migration. */
    final Set<String> originalDefinitions = new HashSet<>();

    private record Mapping(Table table, KeyMap map, List<String> statements) {}

    private final Catalog catalog;
    private final Findings findings;
    private final Limits limits;
    private final Map<Table, Alteration> alterations = new LinkedHashMap<>();
    private final List<Mapping> mappings = new ArrayList<>();
    private @Nullable Dependents dependents;

    Rewrite(Catalog catalog, Findings findings, Limits limits) {
        this.catalog = catalog;
        this.findings = findings;
        this.limits = limits;
    }

    Alteration of(Table table) {
        return alterations.computeIfAbsent(table, Alteration::new);
    }

    /** A new key map for a table, filled by a query and followed by further statements. */
    KeyMap map(Table table, String query, Function<KeyMap, List<String>> then) {
        KeyMap map = new KeyMap(mappings.size() + 1, limits);
        List<String> statements = new ArrayList<>(List.of("CREATE TABLE " + map.table() + " AS\n" + query));
        statements.addAll(then.apply(map));
        mappings.add(new Mapping(table, map, statements));
        return map;
    }

    /** Makes the constant defaults of a referencing column follow the keys; other defaults can only be pointed out. */
    void translateDefaults(Place reference, KeyMap map) throws SQLException {
        for (Place place : catalog.family(reference)) {
            Optional<String> statement = map.translateDefault(place);
            statement.ifPresent(of(reference.table()).after::add);
            if (statement.isEmpty()
                    && (place.column().defaultValue() != null
                            || !place.column().identity().isEmpty())) {
                findings.warning(reference
                        + " has a default that is left as it is. Check that it still gives a key of its parent.");
            }
        }
    }

    /** What is built on the columns that change. Call it once every alteration is known. */
    Dependents dependents() throws SQLException {
        if (dependents == null) {
            dependents = AddedCasts.removed(Dependents.of(catalog, retyped()), originalDefinitions);
        }
        return dependents;
    }

    Draft draft() throws SQLException {
        Set<Table> tables = new LinkedHashSet<>();
        for (Table table : alterations.keySet()) {
            Obstacles.ofTable(catalog, table, findings);
            tables.addAll(catalog.family(table));
        }
        for (Place place : retyped()) {
            Obstacles.ofColumn(catalog, place, findings);
        }
        Surroundings surroundings = new Surroundings(catalog, findings, tables, dependents());
        List<Step> steps = steps(tables, surroundings);

        List<Plan.TableChange> changes = new ArrayList<>();
        long disk = 0;
        boolean readable = true;
        for (Alteration alteration : alterations.values()) {
            Table table = alteration.table;
            long rows = catalog.rows(table);
            long bytes = catalog.bytes(table);
            changes.add(new ChangedTable(table.label(), rows, bytes, alteration.changes));
            boolean mapped =
                    mappings.stream().anyMatch(mapping -> mapping.table().equals(table));
            disk += bytes + rows * (alteration.addedBytesPerRow() + (mapped ? MAP_BYTES_PER_ROW : 0));
            if (!catalog.seesAllRows(table)) {
                readable = false;
                findings.warning(table + " hides rows from this role, so the data is checked only in the run itself.");
            }
        }
        Plan plan = new SqlPlan(changes, references, surroundings.locked(), disk, findings.warnings(), steps);
        return new Draft(plan, findings.problems(), readable ? checks : List.of(), surroundings.lock());
    }

    private List<Step> steps(Set<Table> tables, Surroundings surroundings) throws SQLException {
        List<Step> rewrites = new ArrayList<>();
        List<Step> completions = new ArrayList<>();
        List<Digest> digests = new ArrayList<>();
        Set<Place> changing = new LinkedHashSet<>();
        for (Place place : retyped()) {
            changing.addAll(catalog.family(place));
        }
        for (Alteration alteration : alterations.values()) {
            rewrites.add(new SqlStep(
                    "Rewrite " + alteration.table,
                    alteration.rewrite(catalog.family(alteration.table).size())));
            completions.add(new SqlStep("Complete " + alteration.table, alteration.after));
            digests.add(alteration.digest(changing));
        }

        List<Step> steps = new ArrayList<>();
        steps.add(new SqlStep("Set up the transaction", Session.settings(limits)));
        steps.add(new SqlStep("Lock the tables", surroundings.lock()));
        steps.add(new SqlStep("Lift forced row security for the run", surroundings.forceRowSecurity(false)));
        steps.add(new SqlStep("Check that the schema is as planned", Drift.check(catalog, tables, dependents())));
        steps.add(new SqlStep(
                "Check the data", checks.isEmpty() ? List.of() : List.of(Checks.raising(Checks.REFUSED, checks))));
        steps.addAll(preparation);
        for (Mapping mapping : mappings) {
            steps.add(new SqlStep(
                    "Number the rows of " + mapping.table(),
                    concat(mapping.statements(), List.of(mapping.map().functions()))));
        }
        steps.add(new SqlStep("Note the rows and their references", Digest.take(digests)));
        steps.add(new SqlStep("Take down what depends on the columns", surroundings.takeDown(List.copyOf(changing))));
        steps.addAll(rewrites);
        steps.addAll(completions);
        steps.add(new SqlStep(
                "Gather statistics",
                alterations.values().stream()
                        .map(a -> "ANALYZE " + a.table.sql())
                        .toList()));
        steps.addAll(surroundings.putBack());
        steps.add(new SqlStep(
                "Verify rows, references and keys",
                concat(
                        List.of(Checks.raising(Checks.UNVERIFIED, concat(Digest.checks(digests), verification))),
                        notes.stream().map(Checks::noting).toList())));
        steps.add(new SqlStep("Force row security again", surroundings.forceRowSecurity(true)));
        steps.add(new SqlStep("Refresh the materialised views", surroundings.refresh()));
        List<String> drops = new ArrayList<>(cleanUp);
        mappings.forEach(mapping -> drops.addAll(mapping.map().drop()));
        drops.add(Digest.drop());
        steps.add(new SqlStep("Drop the working tables", drops));
        return steps.stream().filter(step -> !step.statements().isEmpty()).toList();
    }

    private List<Place> retyped() {
        return alterations.values().stream()
                .flatMap(alteration -> alteration.retyped.stream())
                .toList();
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
