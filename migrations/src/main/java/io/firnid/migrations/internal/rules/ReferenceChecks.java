package io.firnid.migrations.internal.rules;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Template;
import java.util.List;

/** The checks of an online run that a row's old and new references reach the same parent. */
public final class ReferenceChecks {
    private static final String ONLY_NEW_REACHES =
            "p.<old_key> IS NULL AND t.<new> IS NOT NULL AND EXISTS (SELECT FROM <parent> q WHERE q.<new_key> = t.<new>)";

    /** A key that was set aside has no time, and counts as replaced. */
    private static final String STILL_WAITS =
            "p.<old_key> IS NULL AND EXISTS (SELECT FROM <map> m WHERE m.old_key = t.<old> AND m.replaced AND m.millis IS NULL)";

    private ReferenceChecks() {}

    public static List<Check> of(HelperObjects helpers) {
        return helpers.migration().keys().stream()
                .flatMap(key -> key.references().stream()
                        .map(reference -> check(
                                helpers,
                                key,
                                reference.tableColumn(),
                                "(t.<old> IS NULL) <> (t.<new> IS NULL) OR t.<new> <> p.<new_key>"
                                        + (helpers.lacksForeignKey(key, reference)
                                                ? " OR " + ONLY_NEW_REACHES + " OR " + STILL_WAITS
                                                : ""))))
                .toList();
    }

    /** The checks that no row needs its new reference to reach its parent. */
    public static List<Check> oldReferencesSuffice(HelperObjects helpers) {
        return helpers.migration().keys().stream()
                .flatMap(key -> key.references().stream()
                        .filter(reference -> helpers.lacksForeignKey(key, reference)
                                && helpers.exists(reference.tableColumn())
                                && helpers.exists(key.key()))
                        .map(reference -> check(
                                helpers,
                                key,
                                reference.tableColumn(),
                                "t.<old> IS NULL AND t.<new> IS NOT NULL OR " + ONLY_NEW_REACHES)))
                .toList();
    }

    private static Check check(HelperObjects helpers, KeyChange key, TableColumn column, String condition) {
        return Check.ofRows(
                Code.VERIFICATION,
                column,
                column + " and " + helpers.name(column) + " do not reach the same row in <rows>.",
                "Set " + column.name() + " to its parent's " + key.key().name() + " in those rows, or delete them.",
                Template.of("FROM <table> t LEFT JOIN <parent> p ON p.<old_key> = t.<old> WHERE " + condition)
                        .with("table", column.table().sql())
                        .with("parent", key.table().sql())
                        .with("map", helpers.map(key))
                        .with("old_key", key.key().sql())
                        .with("new_key", helpers.sql(key.key()))
                        .with("old", column.sql())
                        .with("new", helpers.sql(column))
                        .fill());
    }
}
