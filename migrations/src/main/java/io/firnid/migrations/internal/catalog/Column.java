package io.firnid.migrations.internal.catalog;

import static io.firnid.jdbc.internal.Sql.identifier;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param type as declared
 * @param baseType the type under any domains, without its modifier
 * @param identity {@code a} for always, {@code d} for by default, else empty
 * @param unique whether a valid, immediate, whole-table unique index holds this column alone
 * @param sequence the sequence behind its identity or its default
 */
public record Column(
        String name,
        int number,
        String type,
        String baseType,
        boolean domain,
        boolean notNull,
        @Nullable String defaultValue,
        String identity,
        boolean generated,
        boolean inherited,
        boolean partitionKey,
        boolean primaryKey,
        boolean unique,
        @Nullable String sequence) {
    /** The types that a key may have, and the highest value of each. */
    public static final Map<String, Long> INTEGER_TYPES =
            Map.of("smallint", (long) Short.MAX_VALUE, "integer", (long) Integer.MAX_VALUE, "bigint", Long.MAX_VALUE);

    public String sql() {
        return identifier(name);
    }

    public boolean isInteger() {
        return INTEGER_TYPES.containsKey(baseType);
    }

    public boolean isWide() {
        return baseType.equals("bigint");
    }

    /** The type that holds Snowflake keys: a domain over {@code bigint} stays. */
    public String wideType() {
        return isWide() ? type : "bigint";
    }
}
