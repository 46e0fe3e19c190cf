package io.firnid.migrations.internal.scope;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Dependent;
import io.firnid.migrations.internal.catalog.Dependents;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Looks through the user's SQL for what it assumes of the old keys: their values, their order or their width. This
 * reads text, so it errs towards a warning. Only what guards data or access is refused.
 */
public final class Assumptions {
    private static final Pattern NARROW = Pattern.compile("(?i)\\b(?:smallint|integer|int[24]?)\\b");
    private static final Pattern WHOLE_ROW = Pattern.compile("(?i)\\b(?:new|old)\\)?\\.\\*|\\bnextval\\b");
    private static final String CHECKS = """
            SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint
            WHERE conrelid = ?::oid AND contype = 'c' AND conislocal AND ?::smallint = ANY (conkey) ORDER BY conname""";
    private static final String ONLY_NARROW = """
            SELECT min(name) FROM (SELECT oid::regprocedure::text, proargtypes[?] FROM pg_proc
                                   WHERE proname = trim(BOTH '"' FROM ?)::name AND pronargs > ?) overloads(name, type)
            HAVING bool_and(type IN ('smallint'::regtype, 'integer'::regtype))""";
    private static final String FUNCTIONS = """
            SELECT p.oid::regprocedure::text, pg_get_functiondef(p.oid),
                   EXISTS (SELECT FROM pg_trigger WHERE tgfoid = p.oid AND tgrelid = ANY (?::oid[])),
                   EXISTS (SELECT FROM pg_class WHERE reltype = p.prorettype AND oid = ANY (?::oid[]))
            FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
            WHERE p.prokind IN ('f', 'p')
              AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
              AND\s""" + Catalog.USER_SCHEMA + " ORDER BY 1";

    private final Catalog catalog;
    private final Findings findings;

    public Assumptions(Catalog catalog, Findings findings) {
        this.catalog = catalog;
        this.findings = findings;
    }

    /** Examines checks, indexes, policies, views, rules and trigger conditions. */
    public void inDefinitions(KeyChange change, Dependents dependents) throws SQLException {
        for (Place origin : change.changing()) {
            for (Place place : catalog.family(origin)) {
                for (Map.Entry<String, String> check : catalog.database()
                        .list(
                                CHECKS,
                                row -> Map.entry(row.getString(1), row.getString(2)),
                                place.table().oid(),
                                place.column().number())) {
                    examine(change, place, "check " + check.getKey() + " of " + place.table(), check.getValue(), true);
                }
                for (Dependent dependent : dependents.all()) {
                    if (dependent.kind() != Dependent.Kind.FUNCTION
                            && dependent.kind() != Dependent.Kind.CHECK
                            && mentions(
                                    dependent.label() + " " + dependent.definition(),
                                    place.table().name())) {
                        boolean guards = dependent.kind() == Dependent.Kind.POLICY
                                || dependent.definition().startsWith("CREATE UNIQUE");
                        examine(change, place, dependent.label(), dependent.definition(), guards);
                    }
                }
            }
        }
    }

    private void examine(KeyChange change, Place place, String label, String definition, boolean guards)
            throws SQLException {
        ColumnUses uses = new ColumnUses(place, definition);
        uses.comparedNumber().filter(number -> !change.keepsKeys()).ifPresent(number -> {
            String found = "The " + label + " compares " + place + " with " + number
                    + ", which will no longer be that row's key.";
            if (guards && !change.request().has(Option.ACCEPT_KEY_LITERALS)) {
                findings.problem(found + " Drop it first and write it anew afterwards, or choose accept-key-literals.");
            } else {
                findings.warning(found + " Write it anew afterwards.");
            }
        });
        if (uses.meetsNarrowCast()) {
            findings.warning("The " + label + " uses " + place + " with a cast to a type too narrow for the new keys."
                    + " Change the cast to bigint.");
        }
        if (!change.keepsKeys() && label.startsWith("check ") && uses.isOrderedAgainstColumn()) {
            findings.warning("The " + label + " relies on the order of " + place + ". New keys are in order of time;"
                    + " if that breaks the check, the run is rolled back.");
        }
        uses.narrowOperatorClass()
                .ifPresent(name -> findings.problem("The " + label + " uses the operator class " + name + " on " + place
                        + ". Drop it first, and create it for bigint afterwards."));
        for (ColumnUses.Argument argument : uses.arguments()) {
            for (String function : catalog.database()
                    .texts(ONLY_NARROW, argument.position(), argument.function(), argument.position())) {
                findings.problem("The " + label + " passes " + place + " to " + function
                        + ", which cannot take a bigint. Create that function for bigint first.");
            }
        }
    }

    /** Warns of functions and procedures, whose bodies PostgreSQL checks only when they are called. */
    public void inFunctions(List<KeyChange> keys) throws SQLException {
        List<Place> narrow = keys.stream()
                .flatMap(key -> key.places().stream())
                .filter(place -> !place.column().isWide())
                .toList();
        String rekeyed =
                Catalog.array(keys.stream().map(key -> key.table().oid()).toList());
        Database.RowReader<Optional<String>> reader = row -> {
            String function = "The function " + row.getString(1);
            String definition = row.getString(2);
            boolean trigger = row.getBoolean(3);
            if (row.getBoolean(4) || (trigger && WHOLE_ROW.matcher(definition).find())) {
                return Optional.of(function + " handles whole rows or keys of a migrated table, which gets new columns"
                        + " and no longer takes keys from a sequence. Check it.");
            }
            String used = narrow.stream()
                    .filter(place -> mentions(definition, place.column().name())
                            && (trigger
                                    || place.column().name().contains("_")
                                    || mentions(definition, place.table().name())))
                    .map(Place::toString)
                    .collect(joining(", "));
            return used.isEmpty() || !NARROW.matcher(definition).find()
                    ? Optional.empty()
                    : Optional.of(function + " may still assume a narrow type for " + used + ". Change it to bigint.");
        };
        catalog.database()
                .list(FUNCTIONS, reader, rekeyed, rekeyed)
                .forEach(found -> found.ifPresent(findings::warning));
    }

    private static boolean mentions(String text, String name) {
        return Pattern.compile("(?i)(?<![a-z0-9])" + Pattern.quote(name.replace("\"", "\"\"")) + "(?!\\w)")
                .matcher(text)
                .find();
    }
}
