package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.Text.template;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Text;
import java.util.Optional;

/** The values of a reference that reach no row. Even a valid foreign key may hide some. */
public record Orphans(TableColumn key, Reference reference) {
    /** A {@code FROM} clause of them, called {@code orphan}. */
    public String from() {
        return template("""
                FROM (SELECT value FROM (<values>) held
                      WHERE value IS NOT NULL AND NOT EXISTS (SELECT FROM <parent> parent WHERE parent.<key> = held.value)) orphans(orphan)""", reference.values(), key.table().sql(), key.sql());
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
                template(
                        """
                SELECT format('%s: %s with an orphan value, such as %s, that is no key of %s.', <label>, <rows>, example, <parent>), <remedy>
                FROM (SELECT count(*), min(<example>) <orphans> WHERE <condition>) counted(n, example) WHERE n > 0""",
                        literal(label),
                        Text.rows("n"),
                        literal(key.table().label()),
                        literal(remedy),
                        key.column().isUuid() ? "orphan::text" : "orphan",
                        from(),
                        condition));
    }

    /** The check that they can become NULL, if the column could forbid that. */
    public Optional<Check> nullableCheck() {
        return reference.tableColumn().column().notNull() && !(reference instanceof Reference.Array)
                ? Optional.of(check("true", "The column is NOT NULL: delete or correct those rows."))
                : Optional.empty();
    }
}
