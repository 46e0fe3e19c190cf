package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.List;
import java.util.Optional;

/**
 * The values of a reference that reach no row. Even a valid foreign key may hide some.
 *
 * @param keyType that of the key when the SQL runs
 * @param others the columns that the values may reach besides
 */
public record Orphans(TableColumn key, Reference reference, String keyType, List<TableColumn> others) {
    public Orphans(TableColumn key, Reference reference) {
        this(key, reference, typeOf(key), reference.otherKeys());
    }

    /** Those that a change meets. A column that follows late may hold new keys already. */
    public static Orphans before(KeyChange change, Reference reference) {
        boolean mixed = change.legacy() != null && change.oldType().equals(typeOf(change.key()));
        return new Orphans(
                change.source(),
                reference,
                change.oldType(),
                concat(reference.otherKeys(), mixed ? List.of(change.key()) : List.<TableColumn>of()));
    }

    /** Those that it leaves. */
    public static Orphans after(KeyChange change, TableColumn key, Reference reference) {
        return new Orphans(key, reference, change.format().columnType(), reference.otherKeys());
    }

    /** The type in which a key's values are compared. */
    public static String typeOf(TableColumn key) {
        return key.column().isUuid() ? "uuid" : WideKeys.TYPE;
    }

    /** A {@code FROM} clause of them, called {@code orphan}. */
    public String from() {
        return Template.of(
                        "FROM (SELECT value FROM (<values>) held WHERE value IS NOT NULL<unmatched>) orphans(orphan)")
                .with("values", reference.values(keyType))
                .with(
                        "unmatched",
                        concat(List.of(key), others).stream()
                                .map(each -> "\n  AND NOT " + reaches(each))
                                .collect(joining()))
                .fill();
    }

    /** The check that no value of a column which refers to several tables is a key of two. */
    public Optional<Check> ambiguityCheck() {
        return reference.otherKeys().isEmpty()
                ? Optional.empty()
                : Optional.of(Check.ofRows(
                        Code.UNSUPPORTED_REFERENCE,
                        reference.tableColumn(),
                        reference.tableColumn() + ": the value of <rows> is a key both of " + key.table() + " and of "
                                + reference.otherKeys().stream()
                                        .map(other -> other.table().label())
                                        .distinct()
                                        .collect(joining(" or "))
                                + ".",
                        "Declare it for one table, or as a polymorphic reference with a type for each.",
                        Template.of("FROM (<values>) held WHERE <own> AND (<others>)")
                                .with("values", reference.values(keyType))
                                .with("own", reaches(key))
                                .with(
                                        "others",
                                        reference.otherKeys().stream()
                                                .map(Orphans::reaches)
                                                .collect(joining(" OR ")))
                                .fill()));
    }

    private static String reaches(TableColumn key) {
        return "EXISTS (SELECT FROM " + key.table().sql() + " parent WHERE parent." + key.sql() + " = held.value)";
    }

    /** SQL for their number. */
    public String count() {
        return "(SELECT count(*) " + from() + ")";
    }

    /** A check that counts those which meet a condition. */
    public Check check(String condition, String remedy) {
        String label = reference.tableColumn().toString();
        return new Check(
                Code.ORPHANS,
                label,
                Template.of("""
                SELECT format('%s: %s with an orphan value, such as %s, that is no key of %s.', <label>, <rows>, example, <parent>), <remedy>
                FROM (SELECT count(*), min(<example>) <orphans> WHERE <condition>) counted(n, example) WHERE n > 0""")
                        .with("label", literal(label))
                        .with("rows", SqlText.rows("n"))
                        .with("parent", literal(key.table().label()))
                        .with("remedy", literal(remedy))
                        .with("example", keyType.equals("uuid") ? "orphan::text" : "orphan")
                        .with("orphans", from())
                        .with("condition", condition)
                        .fill());
    }

    /** The check that they can become NULL, if the column could forbid that. */
    public Optional<Check> nullableCheck() {
        return reference.tableColumn().column().notNull() && !(reference instanceof Reference.Array)
                ? Optional.of(check("true", "The column is NOT NULL: delete or correct those rows."))
                : Optional.empty();
    }
}
