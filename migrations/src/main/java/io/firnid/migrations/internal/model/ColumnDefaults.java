package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The defaults of referencing columns. A constant one names a row, and so follows that row's key. */
public final class ColumnDefaults {
    private static final Pattern CONSTANT = Pattern.compile("\\(*'?(-?\\d+|[0-9a-f-]{36})'?\\)*(?:::\\w+\\)*)*");
    private static final Pattern EMPTY = Pattern.compile("(?:NULL|''|'\\{}'|ARRAY\\[])(?:::[\\w.\\[\\] ]+)?");

    private ColumnDefaults() {}

    /** Whether the default is NULL, an empty array or one key. */
    public static boolean isPlain(Column column) {
        String value = String.valueOf(column.defaultValue());
        return CONSTANT.matcher(value).matches() || EMPTY.matcher(value).matches();
    }

    /**
     * The statements that give a column, in one table of its family, its old default as far as that can follow.
     *
     * @param map the table of {@code old_key} and {@code new_key}; empty if the values stay
     */
    public static List<String> restate(
            ColumnChange change, TableColumn member, boolean sameTypeClass, Optional<String> map) {
        String value = member.column().defaultValue();
        if (value == null) {
            return List.of();
        }
        String set = member.table().alterOnly("ALTER COLUMN " + member.sql() + " SET DEFAULT ");
        if (member.column().isArray() && EMPTY.matcher(value).matches() && !value.startsWith("NULL")) {
            return List.of(set + "'{}'");
        }
        List<String> statements = new ArrayList<>(sameTypeClass ? List.of(set + value) : List.of());
        Matcher constant = CONSTANT.matcher(value);
        if (constant.matches() && map.isPresent() && change.links().get(0).reference() instanceof Reference.Single) {
            statements.add(SqlText.dynamic(Template.of(
                            "(SELECT <set> || CASE pg_typeof(new_key) WHEN 'uuid'::regtype THEN quote_literal(new_key) ELSE new_key::text END FROM <map> WHERE old_key = <old>)")
                    .with("set", literal(set))
                    .with("map", map.get())
                    .with("old", literal(constant.group(1)))
                    .fill()));
        }
        return statements;
    }
}
