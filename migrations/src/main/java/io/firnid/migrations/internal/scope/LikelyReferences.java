package io.firnid.migrations.internal.scope;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Place;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Points out columns that are named like a reference to a key but have no foreign key. */
public final class LikelyReferences {
    private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[ -]");
    private static final Pattern PARENT = Pattern.compile("(?:.*_)?parent(?:_?id)?");
    private static final Pattern PEOPLE = Pattern.compile("(?:.*_)?(?:user|account|member|employee|staff)s?");
    private static final Pattern ACTOR =
            Pattern.compile(".*_by(?:_id)?|(?:.*_)?(?:author|owner|creator|assignee)(?:_?id)?");
    private static final Pattern COPY_MARK =
            Pattern.compile("_(?:aud|audit|hist|history|archive|log|versions?|backup)$|historical_?");
    private static final String LOOSE_COLUMNS = """
            SELECT c.oid, c.relname, a.attname, a.atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype),
                   a.attidentity <> '' OR a.atthasdef,
                   (SELECT min(s.attname::text) FROM pg_attribute s
                    WHERE s.attrelid = c.oid AND a.attname ~* '.id$'
                      AND (lower(s.attname) = regexp_replace(lower(a.attname), 'id$', 'type')
                           OR a.attname = 'object_id' AND s.attname = 'content_type_id'))
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
            WHERE c.relkind IN ('r', 'p') AND a.attnum > 0 AND a.attinhcount = 0 AND NOT a.attisdropped
              AND a.atttypid NOT IN ('uuid'::regtype, 'boolean'::regtype, 'timestamptz'::regtype, 'date'::regtype)
              AND NOT EXISTS (SELECT FROM pg_constraint k
                              WHERE k.conrelid = c.oid AND k.contype = 'f' AND a.attnum = ANY (k.conkey))
              AND\s""" + Catalog.USER_SCHEMA + " ORDER BY c.oid::regclass::text, a.attnum";

    /**
     * A column without a foreign key.
     *
     * @param words its name in snake case
     * @param original the table of which its own is, by name, an audit or history copy
     * @param typeColumn the column beside it that says which table each row refers to, as in Rails and Django
     */
    private record Loose(
            long table,
            String name,
            String words,
            Optional<String> original,
            boolean integer,
            boolean defaulted,
            Optional<String> typeColumn) {}

    private LikelyReferences() {}

    public static void warn(Catalog catalog, List<KeyChange> keys, Findings findings) throws SQLException {
        List<Loose> loose = catalog.database()
                .list(
                        LOOSE_COLUMNS,
                        row -> new Loose(
                                row.getLong(1),
                                row.getString(3),
                                snakeCase(row.getString(3)),
                                original(snakeCase(row.getString(2))),
                                row.getBoolean(4),
                                row.getBoolean(5),
                                Optional.ofNullable(row.getString(6))));
        Set<Place> known = keys.stream().flatMap(key -> key.places().stream()).collect(Collectors.toSet());
        Set<Place> settled = new HashSet<>();
        for (KeyChange key : keys) {
            List<Place> unrelated = new References(catalog, new Findings())
                    .declared(key.request().unrelated());
            settled.addAll(unrelated);
            Pattern names = names(key.key());

            for (Loose column : loose) {
                if (names.matcher(column.words()).matches()
                        || (column.typeColumn().isEmpty() && suggests(column, key))) {
                    Place place = catalog.origin(column.table(), column.name());
                    settled.add(place);
                    if (!known.contains(place) && !unrelated.contains(place)) {
                        findings.warning(place + " looks like a reference to " + key.table()
                                + " but has no foreign key, so it is left as it is. If it is one, declare it.");
                    }
                }
            }
        }
        if (!keys.stream().allMatch(KeyChange::keepsKeys)) {
            for (Loose column : loose) {
                if (column.typeColumn().isPresent()) {
                    Place place = catalog.origin(column.table(), column.name());
                    if (!settled.contains(place)) {
                        findings.warning(polymorphic(place, column.typeColumn().get(), known.contains(place)));
                    }
                }
            }
        }
    }

    private static String polymorphic(Place place, String typeColumn, boolean declared) {
        return place + " may hold the keys of several tables, told apart by " + typeColumn
                + (declared
                        ? ", but every row of it is translated. If it does, do not declare it, and"
                        : ", and is left as it is. If it holds those of a migrated table,")
                + " translate that table's rows through its legacy key yourself.";
    }

    /** Whether it is a table's own parent, someone who acted, or a key or reference in an audit table. */
    private static boolean suggests(Loose column, KeyChange key) {
        return ((column.integer() || column.words().endsWith("id"))
                        && column.table() == key.table().oid()
                        && PARENT.matcher(column.words()).matches())
                || (column.integer()
                        && ACTOR.matcher(column.words()).matches()
                        && PEOPLE.matcher(snakeCase(key.table().name())).matches())
                || (!column.defaulted() && key.places().stream().anyMatch(place -> copies(column, place)));
    }

    private static boolean copies(Loose column, Place place) {
        return column.name().equals(place.column().name())
                && column.original()
                        .filter(stems(snakeCase(place.table().name()))::contains)
                        .isPresent();
    }

    private static Optional<String> original(String table) {
        return Optional.of(COPY_MARK.matcher(table).replaceFirst("")).filter(rest -> !rest.equals(table));
    }

    /** For {@code shop_orders.id}: {@code shop_order_id}, {@code order_id}, {@code last_order_id}, {@code order_ids}. */
    private static Pattern names(Place key) {
        String table = snakeCase(key.table().name());
        String column = snakeCase(key.column().name());
        List<String> stems = new ArrayList<>(stems(table));
        stems.addAll(stems(table.replaceFirst("^[^_]+_(?=.)", "")));
        Set<String> names = new LinkedHashSet<>();
        for (String stem : stems) {
            names.add(Pattern.quote(stem) + "_?(?:id|key|no|ref|fk|" + Pattern.quote(column) + ")");
        }
        if (column.contains("_")) {
            names.add(Pattern.quote(column));
        }
        return Pattern.compile("(?!legacy_)(?:.*_)?(?:" + String.join("|", names) + ")s?");
    }

    private static List<String> stems(String table) {
        return List.of(
                table, table.replaceFirst("s$", ""), table.replaceFirst("es$", ""), table.replaceFirst("ies$", "y"));
    }

    private static String snakeCase(String name) {
        return WORD_BREAK.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
    }
}
