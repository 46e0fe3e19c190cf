package io.firnid.migrations.internal.online;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.Dependents;
import io.firnid.migrations.internal.catalog.ForeignKey;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.numbering.Orphans;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.scope.Assumptions;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.scope.ForeignKeyOrder;
import io.firnid.migrations.internal.scope.Installation;
import io.firnid.migrations.internal.scope.KeyChange;
import io.firnid.migrations.internal.scope.LikelyReferences;
import io.firnid.migrations.internal.scope.PublicIdChange;
import io.firnid.migrations.internal.scope.Scope;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Finds the shapes that are unsafe beside a running application, before anything is written. */
record Admission(Catalog catalog, Findings findings, Changeover change) {
    static final String IN_PLACE = " The in-place mode can migrate it.";
    private static final String COPIES_WHOLE_ROW =
            "\\binsert\\s+into\\b[^;]*?(?:\\bselect|\\bvalues\\s*\\(|,)\\s*\\(?(?:new|old)\\)?\\.\\*";

    /** Adds to the findings, and returns the data checks. */
    List<String> examine(Scope scope) throws SQLException {
        List<String> checks = new ArrayList<>();
        OnlineRecords.requireFree(catalog, change.tables(), findings);
        for (Table table : change.tables()) {
            table(table);
            names(table);
            indexes(table);
            for (Constraint check : Constraint.of(catalog.database(), table)) {
                if (!check.valid() && !check.expression().isEmpty()) {
                    checks.add(check.violations(
                            check.expression(),
                            "The NOT VALID check " + check.name() + " of " + table
                                    + " would refuse the fill. Drop it, or correct the rows that break it"));
                }
            }
        }
        for (Link link : change.links()) {
            link(link);
            checks.add(Orphans.check(
                    link.key().pair().old(),
                    link.pair().old(),
                    "true",
                    "Correct them. The in-place mode can also keep them or set them to NULL."));
        }
        for (KeyChange key : scope.keys()) {
            key(key);
        }
        for (PublicIdChange publicId : scope.publicIds()) {
            if (publicId.existing() != null) {
                findings.problem(publicId.table() + "." + publicId.name()
                        + " exists but lacks NOT NULL, a default or a unique index. Complete it, name another column, or choose no public ID."
                        + IN_PLACE);
            }
        }
        if (!scope.keys().isEmpty()) {
            LikelyReferences.warn(catalog, scope.keys(), findings);
            ForeignKeyOrder.warn(catalog, scope.keys(), findings);
            Installation.requirePossible(catalog, findings);
        }
        findings.warning(
                "A prepared SELECT * or RETURNING * fails once on each connection when expand adds a column or contract drops one, and so does Hibernate's insert under an IDENTITY key."
                        + " Beforehand, give the application autosave=conservative in its JDBC URL, or hibernate.jdbc.use_get_generated_keys=false.");
        findings.warning(
                "A NATURAL JOIN of two tables that get columns of one name will match those too, and INSERT ... SELECT * and COPY without a column list need the same columns on both sides. Name the columns in such statements first.");
        findings.warning("A REPEATABLE READ or SERIALIZABLE transaction may have to retry during the fill.");
        findings.warning(
                "From switch on, GROUP BY the old key alone no longer covers a table's other columns, and ON CONFLICT ON CONSTRAINT with the primary key's name means the new key.");
        return checks;
    }

    private void table(Table table) throws SQLException {
        Database database = catalog.database();
        for (String obstacle : table.obstacles()) {
            if (obstacle.startsWith("is in the publication")) {
                findings.problem(
                        table
                                + " is published, and its subscribers would stop at the new columns. Take it out of the publication, migrate, then copy it to them again.");
            } else if (!obstacle.startsWith("lends its row type")) {
                findings.problem(table + " " + obstacle);
            }
        }
        if (table.isPartitioned()
                || !table.children().isEmpty()
                || !table.parents().isEmpty()) {
            findings.problem(table
                    + " is split over partitions or heirs, whose indexes and foreign keys cannot be added without stopping writers."
                    + IN_PLACE);
        }
        if (table.forcesRowSecurity() && !catalog.seesAllRows(table)) {
            findings.problem(table
                    + " forces row security, which would hide rows from the fill and the triggers. Migrate as a role with BYPASSRLS."
                    + IN_PLACE);
        }
        if (!database.holds("SELECT has_schema_privilege(?, 'CREATE')", table.schema())) {
            findings.problem(
                    table + " needs new indexes, which this role may not create. Grant it CREATE on the schema "
                            + table.schema() + ".");
        }
        for (String rule : database.texts(
                "SELECT rulename FROM pg_rewrite WHERE ev_class = ?::oid AND ev_type = '2' AND ev_enabled <> 'D'",
                table.oid())) {
            findings.problem("The rule " + rule + " of " + table
                    + " would rewrite the fill's updates. Make it a trigger." + IN_PLACE);
        }
        for (String trigger : Blockers.triggersWith(database, table, COPIES_WHOLE_ROW)) {
            findings.problem(
                    "The trigger " + trigger + " of " + table
                            + " inserts whole rows (NEW.* or OLD.*), so every write would fail once a column is added. Name the columns in its function.");
        }
    }

    private void names(Table table) {
        List<String> names =
                new ArrayList<>(change.pairs(table).stream().map(Pair::name).toList());
        for (String name : names) {
            if (table.column(name).isPresent()
                    || !Text.fits(name)
                    || Collections.frequency(names, name) > 1
                    || change.publicId(table).equals(Optional.of(name))) {
                findings.problem(table + "." + name
                        + " cannot be added: the name is taken or too long. Name another new column.");
            }
        }
    }

    private void indexes(Table table) throws SQLException {
        for (Index index : new Twins(catalog.database(), change, table).originals()) {
            if (index.backs().equals("x") || !index.immediate()) {
                findings.problem("The constraint " + index.name() + " of " + table
                        + " is an exclusion or a deferrable one, so its twin cannot be built without stopping writers."
                        + IN_PLACE);
            } else if (index.mayRefuseNull(change.references(table))) {
                findings.warning(
                        "The index " + index.name() + " of " + table
                                + " gets a unique twin only at contract. Until then it"
                                + " guards both releases, but the new one must write a parent before its child, and cannot name the index in ON CONFLICT.");
            }
        }
    }

    private void link(Link link) throws SQLException {
        Place place = link.pair().old();
        Column column = place.column();
        if (column.generated()) {
            findings.problem(place + " is a generated column. Make it a plain one first (DROP EXPRESSION).");
        } else if ((column.defaultValue() != null && !column.defaultValue().startsWith("NULL"))
                || !column.identity().isEmpty()) {
            findings.problem(place
                    + " has a default, which would overrule the reference that a new release writes. Drop the default."
                    + IN_PLACE);
        }
        for (ForeignKey key : catalog.foreignKeys()) {
            boolean from =
                    key.child() == place.table().oid() && key.childColumns().contains(column.name());
            if (from && !link.foreignKeys(catalog).contains(key)) {
                findings.problem(place + " reaches " + link.key().pair().old() + " through the foreign key "
                        + key.name() + ", which is composite or leads through another table." + IN_PLACE);
            }
        }
        if (link.deferrable(catalog) && column.notNull()) {
            String early = place + " is NOT NULL, and its row may be written before its parent.";
            if (column.primaryKey() && !link.declared()) {
                findings.problem(
                        early + " A primary key cannot wait for that. Make its foreign key NOT DEFERRABLE." + IN_PLACE);
            } else {
                findings.warning(early + " Until contract is done, the new release must write the parent first"
                        + (column.primaryKey() ? ", as must the old one from switch on." : "."));
            }
        }
        for (String trigger : catalog.database()
                .texts(
                        "SELECT tgname FROM pg_trigger WHERE tgrelid = ?::oid AND ?::smallint = ANY (tgattr)",
                        place.table().oid(),
                        column.number())) {
            findings.warning("The trigger " + trigger + " fires on UPDATE OF " + place + ". Add "
                    + link.pair().name() + " to its columns before the new release runs.");
        }
    }

    private void key(KeyChange key) throws SQLException {
        Column column = key.key().column();
        if (key.allowsOrphans() || key.request().has(Option.LEGACY_KEY)) {
            findings.problem(
                    key.table()
                            + ": online, the old key keeps its column, and orphans must be corrected. Leave out legacy-key, keep-orphans and null-orphans, or use the in-place mode.");
        }
        if (column.defaultValue() == null && column.identity().isEmpty()) {
            findings.warning(
                    key.key()
                            + " has no default, yet every row needs an old key until contract. Before the new release runs, give it one that draws from the old release's sequence.");
        }
        new Assumptions(catalog, findings).inDefinitions(key, Dependents.of(catalog, key.places()));
    }
}
