package io.firnid.migrations.internal.rules;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.Numbering;
import io.firnid.migrations.internal.model.OnMissingKey;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.PublicIdChange;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rules that need a look at the rows. */
public final class RowChecks {
    private RowChecks() {}

    /** Those that must pass before the first write. */
    public static List<Check> before(Migration migration) {
        List<Check> checks = new ArrayList<>();
        for (KeyChange key : migration.keys()) {
            key.timed().ifPresent(format -> checks.addAll(format.checks(key.key(), key.highest())));
            Numbering.of(key).ifPresent(numbering -> checks.add(numbering.check()));
            key.restored().ifPresent(old -> checks.addAll(RevertRules.numbers(old)));
        }
        checks.addAll(references(migration));
        migration.publicIds().forEach(publicId -> publicId.check().ifPresent(checks::add));
        if (migration.way() != Way.IN_PLACE) {
            checks.add(canValidate(migration.dependents()));
        }
        return checks.stream().distinct().toList();
    }

    /** The checks that every key and reference can be translated. */
    public static List<Check> references(Migration migration) {
        return migration.reverts()
                ? migration.columns().stream()
                        .flatMap(column -> RevertRules.values(column).stream())
                        .toList()
                : concat(migration.keys(), migration.repairs()).stream()
                        .flatMap(key -> references(migration, key).stream())
                        .toList();
    }

    /** The check that a prepared revert has left no row of a table out. */
    public static Check unrestorable(Table table, String rows) {
        return Check.ofRows(
                Code.CANNOT_REVERT,
                table,
                table
                        + ": <rows> with an orphan, a value that does not fit its old type, or an old key that has changed or been given to another row since the revert was prepared.",
                "Correct those rows, or run `firnid rollback` and revert again.",
                rows);
    }

    /** The check that the twin of a check holds. Added unseen, one that old rows break would refuse the application's updates. */
    public static Check holds(Constraint original, Table table, String condition) {
        return Check.ofRows(
                Code.VERIFICATION,
                original.name(),
                "The check " + original.name() + " of " + table + " does not hold for the new keys of <rows>.",
                "Drop it, or correct the rows.",
                "FROM " + table.sql() + " WHERE NOT (" + condition + ")");
    }

    /** A foreign key is validated by a query that reads both its ends, and forced row security would fail that. */
    private static Check canValidate(Dependents dependents) {
        return new Check(
                Code.PRIVILEGE,
                "foreign keys",
                Template.of("""
                SELECT format('%s forces row security, so a foreign key could not be validated after the cutover.', oid::regclass),
                       'Migrate as a role with BYPASSRLS, or in place.'
                FROM pg_class WHERE oid = ANY (ARRAY[<tables>]::oid[]) AND relforcerowsecurity AND pg_has_role(relowner, 'USAGE') AND row_security_active(oid)""")
                        .with("tables", join(dependents.foreignKeys(), key -> key.table() + ", " + key.parent()))
                        .fill());
    }

    private static List<Check> references(Migration migration, KeyChange key) {
        List<Check> checks = new ArrayList<>();
        boolean online = migration.way() == Way.ONLINE;
        if (key.keepsKeys() && !online) {
            return checks;
        }
        if (key.table().isPartitioned() && key.legacy() == null) {
            checks.add(PublicIdChange.repeats(
                    key.key(),
                    "Its primary key allows that, but a new key is given to each value. Renumber the repeats."));
        }
        for (Reference reference : key.references()) {
            Orphans orphans = Orphans.before(key, reference);
            orphans.ambiguityCheck().ifPresent(checks::add);
            if (key.orphans(reference) == OnMissingKey.NULL) {
                orphans.nullableCheck().ifPresent(checks::add);
            } else if (key.orphans(reference) == OnMissingKey.IMPOSSIBLE) {
                checks.add(orphans.check(
                        "true",
                        online
                                ? "Correct them. The other ways can also keep them or set them to NULL."
                                : "Correct them, or choose keep-orphans or null-orphans."));
            }
            shape(reference).ifPresent(checks::add);
        }
        return checks;
    }

    /** An array is translated element by element, which gives a plain list. */
    static Optional<Check> shape(Reference reference) {
        TableColumn tableColumn = reference.tableColumn();
        return Optional.of(reference)
                .filter(Reference.Array.class::isInstance)
                .map(array -> Check.ofRows(
                        Code.UNSUPPORTED_REFERENCE,
                        tableColumn,
                        tableColumn + ": <rows> with an array of several dimensions, or that does not start at 1.",
                        "Make them plain lists first.",
                        Template.of("FROM <table> WHERE array_ndims(<column>) > 1 OR array_lower(<column>, 1) <> 1")
                                .with("table", tableColumn.table().sql())
                                .with("column", tableColumn.sql())
                                .fill()));
    }
}
