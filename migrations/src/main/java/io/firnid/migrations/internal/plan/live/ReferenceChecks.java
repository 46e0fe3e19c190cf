package io.firnid.migrations.internal.plan.live;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Text;
import java.util.List;
import java.util.Map;

/** The checks of an online run that a row's old and new references reach the same parent. */
public final class ReferenceChecks {
    private static final String ONLY_NEW_REACHES =
            "p.<old_key> IS NULL AND t.<new> IS NOT NULL AND EXISTS (SELECT FROM <parent> q WHERE q.<new_key> = t.<new>)";

    private ReferenceChecks() {}

    public static List<Check> of(HelperObjects helpers, KeyChange key) {
        return key.references().stream()
                .map(reference -> check(
                        helpers,
                        key,
                        reference.tableColumn(),
                        "(t.<old> IS NULL) <> (t.<new> IS NULL) OR t.<new> <> p.<new_key>"
                                + (unguarded(helpers, key, reference) ? " OR " + ONLY_NEW_REACHES : "")))
                .toList();
    }

    /** The checks that no row needs its new reference to reach its parent. */
    static List<Check> oldSuffices(HelperObjects helpers) {
        return helpers.migration().keys().stream()
                .flatMap(key -> key.references().stream()
                        .filter(reference -> unguarded(helpers, key, reference)
                                && helpers.exists(reference.tableColumn())
                                && helpers.exists(key.key()))
                        .map(reference -> check(
                                helpers,
                                key,
                                reference.tableColumn(),
                                "t.<old> IS NULL AND t.<new> IS NOT NULL OR " + ONLY_NEW_REACHES)))
                .toList();
    }

    /** Whether no foreign key makes sure that the reference reaches a row. */
    public static boolean unguarded(HelperObjects helpers, KeyChange key, Reference reference) {
        return helpers.directForeignKeys(key, reference.tableColumn()).stream().noneMatch(Constraint::enforced);
    }

    private static Check check(HelperObjects helpers, KeyChange key, TableColumn tableColumn, String condition) {
        return Check.ofRows(
                Code.VERIFICATION,
                tableColumn,
                tableColumn + " and " + helpers.name(tableColumn) + " do not reach the same row in <rows>.",
                "Correct or delete those rows.",
                Text.fill(
                        "FROM <table> t LEFT JOIN <parent> p ON p.<old_key> = t.<old> WHERE " + condition,
                        Map.of(
                                "table",
                                tableColumn.table().sql(),
                                "parent",
                                key.table().sql(),
                                "old_key",
                                key.key().sql(),
                                "new_key",
                                helpers.sql(key.key()),
                                "old",
                                tableColumn.sql(),
                                "new",
                                helpers.sql(tableColumn))));
    }
}
