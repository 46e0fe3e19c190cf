package io.firnid.hibernate.internal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.firnid.hibernate.internal.MappedReferences.ReferenceKind;
import io.firnid.hibernate.internal.RequiredColumn.ColumnRole;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** All that is wrong with the tables, and the migration that puts it right. It uses no database. */
final class SchemaReport {
    private final StoredColumn.Catalog catalog;
    private final Set<String> problems = new TreeSet<>();
    private final Set<String> warnings = new TreeSet<>();
    private final Set<String> rekeys = new TreeSet<>();
    private final Set<String> statements = new TreeSet<>();

    SchemaReport(List<RequiredColumn> requirements, StoredColumn.Catalog catalog, boolean tablesMustExist) {
        this.catalog = catalog;
        if (tablesMustExist) {
            requirements.stream()
                    .filter(required -> !catalog.named().containsKey(required.column()))
                    .forEach(required -> problems.add("The table "
                            + required.column().table() + " does not exist. Run the migrations for this tenant."));
        }
        requirements.stream()
                .filter(required -> catalog.named().containsKey(required.column()))
                .collect(groupingBy(required -> required.origin().table()))
                .values()
                .forEach(this::checkTable);
    }

    boolean refuses() {
        return !problems.isEmpty();
    }

    Set<String> warnings() {
        return warnings;
    }

    String text() {
        String text = indented(problems, "\n");
        if (!rekeys.isEmpty()) {
            text += "\nWrite a SnowflakeMigration whose tables() are:\n" + indented(rekeys, ",\n");
        }
        if (rekeys.stream().anyMatch(rekey -> rekey.contains(".keepKeys()"))) {
            text += "\nTo give old rows new keys, write createdAt(\"<column>\") in place of keepKeys().";
        }
        if (!statements.isEmpty()) {
            text += "\n" + (rekeys.isEmpty() ? "Run" : "Before it, run") + ":\n" + indented(statements, "\n");
        }
        return text;
    }

    /** Takes the requirements that stem from one table's key and public IDs. */
    private void checkTable(List<RequiredColumn> all) {
        List<RequiredColumn> keys = with(all, ColumnRole.KEY);
        List<RequiredColumn> publicIds = with(all, ColumnRole.PUBLIC_ID);
        boolean migratable = all.stream()
                .anyMatch(required -> required.via() == null && stored(required).migratable());
        boolean onePublicId =
                publicIds.stream().filter(required -> required.via() == null).count() == 1;
        boolean rekey = checkKeys(keys, migratable);
        boolean addPublicId = checkPublicIds(publicIds, migratable && onePublicId);
        checkShortKeys(with(all, ColumnRole.SHORT_KEY));
        if (rekey || addPublicId) {
            StoredColumn origin =
                    Objects.requireNonNull(catalog.named().get(all.get(0).origin()));
            // A migrated table is only told what it left out, which may be old keys in columns that are wide enough.
            boolean repair = origin.migrated() && !keys.isEmpty();
            rekeys.add("Rekey" + call("table", origin.table())
                    + (repair ? "" : rekey ? ".keepKeys()" : ".publicIdOnly()")
                    + options(repair || rekey ? keys : List.of(), onePublicId ? publicIds : List.of()));
        }
    }

    /** Returns whether the key's table needs a {@code Rekey}. What that would not widen gets a statement. */
    private boolean checkKeys(List<RequiredColumn> keys, boolean migratable) {
        boolean rekey = migratable
                && keys.stream()
                        .anyMatch(required ->
                                stored(required).narrow() && (required.via() == null || isDeclared(required)));
        for (RequiredColumn required : keys) {
            StoredColumn column = stored(required);
            if (column.narrow()) {
                tooNarrow(column, rekey && required.via() != ReferenceKind.POLYMORPHIC);
                if (required.via() == ReferenceKind.NAMED && !column.constrained()) {
                    problems.add(column.qualified() + " counts as a reference because of its name. If it holds other "
                            + "numbers, map it as an Integer.");
                }
            }
            catalog.referrers()
                    .getOrDefault(required.column(), List.of())
                    .forEach(referrer -> tooNarrow(referrer, rekey));
        }
        return rekey;
    }

    private void tooNarrow(StoredColumn column, boolean widenedByRekey) {
        problems.add(column.qualified() + " is " + column.type() + ", too narrow for a Snowflake key.");
        if (!widenedByRekey) {
            statements.add("ALTER TABLE " + column.table() + " ALTER COLUMN " + column.name() + " TYPE bigint;");
        }
    }

    /** Returns whether a {@code Rekey} is to add a column. */
    private boolean checkPublicIds(List<RequiredColumn> publicIds, boolean migratable) {
        for (RequiredColumn required : publicIds) {
            StoredColumn column = stored(required);
            if (column.missing()) {
                problems.add(column.table() + " has no column " + column.name() + " for the public ID.");
                if (!migratable) {
                    statements.add("ALTER TABLE " + column.table() + " ADD COLUMN " + column.name() + " uuid"
                            + (required.via() == null ? " NOT NULL UNIQUE DEFAULT gen_random_uuid();" : ";"));
                }
            }
            warnUnlessUnique(required);
        }
        return migratable && publicIds.stream().map(this::stored).anyMatch(StoredColumn::missing);
    }

    private void checkShortKeys(List<RequiredColumn> shortKeys) {
        for (RequiredColumn required : shortKeys) {
            StoredColumn column = stored(required);
            if (column.missing()) {
                problems.add(column.table() + " has no column " + column.name() + " for the short key.");
                statements.add("ALTER TABLE " + column.table() + " ADD COLUMN " + column.name() + " text"
                        + (required.via() == null ? " UNIQUE;" : ";"));
            }
            warnUnlessUnique(required);
        }
    }

    private void warnUnlessUnique(RequiredColumn required) {
        StoredColumn column = stored(required);
        if (required.via() == null && !column.missing() && !column.unique()) {
            warnings.add(column.qualified() + " is a public ID without a unique index, so finding a row by it scans "
                    + "the table and nothing stops a repeat. Run: CREATE UNIQUE INDEX "
                    + (column.partitioned()
                            ? "ON " + column.table() + " (" + column.name() + ", <the partition key>)"
                            : "CONCURRENTLY ON " + column.table() + " (" + column.name() + ")"));
        }
    }

    /** It declares the wide references too, so that the line stays right when its user chooses new keys. */
    private String options(List<RequiredColumn> keys, List<RequiredColumn> publicIds) {
        Set<String> options = new TreeSet<>();
        for (RequiredColumn required : keys) {
            StoredColumn column = stored(required);
            if (required.via() == ReferenceKind.AUDIT_OF_COLUMN) {
                options.add(call("auditedIn", column.table()));
            } else if (isDeclared(required)) {
                options.add(call(
                        required.via() == ReferenceKind.AUDIT_OF_REFERENCE ? "auditedIn" : "referencedBy",
                        column.qualified()));
            }
        }
        for (RequiredColumn required : publicIds) {
            StoredColumn column = stored(required);
            if (required.via() != null) {
                options.add(call("auditedIn", column.table()));
            } else if (!column.name().equals("public_id")) {
                options.add(call("publicId", column.name()));
            }
        }
        if (publicIds.isEmpty()) {
            options.add(".withoutPublicId()");
        }
        return String.join("", options);
    }

    /** Whether a migration learns of this holder only by being told. */
    private boolean isDeclared(RequiredColumn required) {
        StoredColumn column = stored(required);
        if (required.via() == null || column.missing()) {
            return false;
        }
        return switch (required.via()) {
            case AUDIT_OF_COLUMN, AUDIT_OF_REFERENCE -> true;
            case ASSOCIATION, NAMED -> !column.constrained();
            case POLYMORPHIC -> false;
        };
    }

    private StoredColumn stored(RequiredColumn required) {
        return Objects.requireNonNull(catalog.named().get(required.column()));
    }

    private static List<RequiredColumn> with(List<RequiredColumn> all, ColumnRole role) {
        return all.stream().filter(required -> required.role() == role).toList();
    }

    private static String call(String method, String name) {
        return "." + method + "(\"" + name.replace("\\", "\\\\").replace("\"", "\\\"") + "\")";
    }

    private static String indented(Collection<String> lines, String separator) {
        return lines.stream().map(line -> "    " + line).collect(joining(separator));
    }
}
