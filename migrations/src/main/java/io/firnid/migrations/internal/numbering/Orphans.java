package io.firnid.migrations.internal.numbering;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.scope.KeyChange;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Text;
import java.util.List;
import java.util.Optional;

/** References that reach no row. Even a valid foreign key may hide some, so every reference is examined. */
public final class Orphans {
    private Orphans() {}

    /** A {@code FROM} clause of the orphans' values, called {@code orphan}. */
    public static String of(Place key, Place reference) {
        return Text.fill(
                """
                FROM (SELECT <column> FROM <child> child WHERE <column> IS NOT NULL
                      AND NOT EXISTS (SELECT FROM <parent> parent WHERE parent.<key> = child.<column>)) orphans(orphan)""",
                "column",
                reference.column().sql(),
                "child",
                reference.table().sql(),
                "parent",
                key.table().sql(),
                "key",
                key.column().sql());
    }

    /** SQL for their number. */
    public static String count(Place key, Place reference) {
        return "(SELECT count(*) " + of(key, reference) + ")";
    }

    /** A check that counts the orphans which meet a condition, and adds the remedy. */
    public static String check(Place key, Place reference, String condition, String remedy) {
        return Text.fill(
                """
                SELECT format('%s: %s with an orphan value, such as %s, that is no key of %s. %s', <label>, <rows>, example, <parent>, <remedy>)
                FROM (SELECT count(*), min(orphan) <orphans> WHERE <condition>) counted(n, example) WHERE n > 0""",
                "label",
                literal(reference.toString()),
                "rows",
                Checks.rows("n"),
                "parent",
                literal(key.table().label()),
                "remedy",
                literal(remedy),
                "orphans",
                of(key, reference),
                "condition",
                condition);
    }

    /** The check that the orphans can become NULL, if the column could forbid that. */
    public static Optional<String> nullableCheck(Place key, Place reference) {
        return reference.column().notNull()
                ? Optional.of(check(key, reference, "true", "The column is NOT NULL: delete or correct those rows."))
                : Optional.empty();
    }

    /** The checks that the user's choice about orphans, or the lack of one, calls for. */
    public static List<String> checks(KeyChange change) {
        return change.references().stream()
                .flatMap(reference -> check(change, reference.place()).stream())
                .toList();
    }

    private static Optional<String> check(KeyChange change, Place reference) {
        if (change.request().has(Option.NULL_ORPHANS)) {
            return nullableCheck(change.key(), reference);
        }
        return change.allowsOrphans()
                ? Optional.empty()
                : Optional.of(check(
                        change.key(), reference, "true", "Correct them, or choose keep-orphans or null-orphans."));
    }
}
