package io.firnid.migrations.internal.scope;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Place;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Points out columns that are named like a reference to a key but have no foreign key. */
public final class LikelyReferences {
    private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[ -]");
    private static final String LOOSE_COLUMNS = """
            SELECT c.oid, a.attname
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
            WHERE c.relkind IN ('r', 'p') AND a.attnum > 0 AND a.attinhcount = 0 AND NOT a.attisdropped
              AND a.atttypid NOT IN ('uuid'::regtype, 'boolean'::regtype, 'timestamptz'::regtype, 'date'::regtype)
              AND NOT EXISTS (SELECT FROM pg_constraint k
                              WHERE k.conrelid = c.oid AND k.contype = 'f' AND a.attnum = ANY (k.conkey))
              AND\s""" + Catalog.USER_SCHEMA + " ORDER BY c.oid::regclass::text, a.attnum";

    private LikelyReferences() {}

    public static void warn(Catalog catalog, List<KeyChange> keys, Findings findings) throws SQLException {
        List<Map.Entry<Long, String>> loose =
                catalog.database().list(LOOSE_COLUMNS, row -> Map.entry(row.getLong(1), row.getString(2)));
        Set<Place> known = keys.stream().flatMap(key -> key.places().stream()).collect(Collectors.toSet());
        for (KeyChange key : keys) {
            Pattern names = names(key.key());
            List<Place> unrelated = new References(catalog, new Findings())
                    .declared(key.request().unrelated());
            for (Map.Entry<Long, String> column : loose) {
                Matcher name = names.matcher(snakeCase(column.getValue()));
                if (name.matches()
                        && (name.group("parent") == null
                                || column.getKey() == key.table().oid())) {
                    Place place = catalog.origin(column.getKey(), column.getValue());
                    if (!known.contains(place) && !unrelated.contains(place)) {
                        findings.warning(place + " looks like a reference to " + key.table()
                                + " but has no foreign key, so it is left as it is. If it is one, declare it.");
                    }
                }
            }
        }
    }

    /** For {@code orders.id}: {@code order_id}, {@code last_order_id}, {@code order_ids}, and its own {@code parent_id}. */
    private static Pattern names(Place key) {
        String table = snakeCase(key.table().name());
        String column = snakeCase(key.column().name());
        Set<String> names = new LinkedHashSet<>();
        for (String stem : List.of(
                table, table.replaceFirst("s$", ""), table.replaceFirst("es$", ""), table.replaceFirst("ies$", "y"))) {
            names.add(Pattern.quote(stem) + "_?(?:id|key|no|ref|fk|" + Pattern.quote(column) + ")");
        }
        if (column.contains("_")) {
            names.add(Pattern.quote(column));
        }
        return Pattern.compile("(?!legacy_)(?:.*_)?(?:" + String.join("|", names) + ")s?|(?<parent>parent_?id)");
    }

    private static String snakeCase(String name) {
        return WORD_BREAK.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
    }
}
