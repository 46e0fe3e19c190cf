package io.firnid.migrations.internal.schema;

import static io.firnid.jdbc.internal.Sql.identifier;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column. Its default, settings and grants are read only in the tables that a request reaches.
 *
 * @param type as declared
 * @param collation a {@code COLLATE} clause with a space before it; empty for that of its type
 * @param baseType the type under any domains, without its modifier
 * @param plainDomain whether its domain, if it has one, has neither a constraint nor a default
 * @param notNull whether a NOT NULL is in force and valid
 * @param identity {@code a} for always, {@code d} for by default, else empty
 * @param sequence the sequence behind its identity or its default
 * @param ownedSequences those that are dropped with it, besides an identity's
 * @param settings clauses for {@code ALTER COLUMN ... SET}
 * @param grants each a privilege, a space, and what follows the table in a {@code GRANT}
 */
public record Column(
        long table,
        String name,
        int number,
        String type,
        String collation,
        String baseType,
        boolean domain,
        boolean plainDomain,
        boolean notNull,
        boolean hasDefault,
        @Nullable String defaultValue,
        String identity,
        boolean generated,
        boolean inherited,
        @Nullable String sequence,
        List<String> ownedSequences,
        @Nullable String comment,
        List<String> settings,
        List<String> grants) {
    /** The integer types, and the highest value of each. */
    public static final Map<String, Long> INTEGER_TYPES =
            Map.of("smallint", (long) Short.MAX_VALUE, "integer", (long) Integer.MAX_VALUE, "bigint", Long.MAX_VALUE);

    private static final Pattern LENGTH = Pattern.compile("character(?: varying)?\\((\\d+)\\)");

    public String sql() {
        return identifier(name);
    }

    public boolean isInteger() {
        return INTEGER_TYPES.containsKey(baseType);
    }

    public boolean isUuid() {
        return baseType.equals("uuid");
    }

    public boolean isText() {
        return baseType.matches("text|character(?: varying)?");
    }

    /** Whether it can hold every key of a type, which is {@code bigint} or {@code uuid}. */
    public boolean holds(String keyType) {
        return isText()
                ? length(type).filter(limit -> limit < textLength(keyType)).isEmpty()
                : elementType().equals(keyType);
    }

    /** The most characters that a text type takes, if it has a limit. */
    public static Optional<Integer> length(String type) {
        return Optional.of(LENGTH.matcher(type)).filter(Matcher::matches).map(limit -> Integer.valueOf(limit.group(1)));
    }

    /** The most characters that a key of a type has. */
    public static int textLength(String keyType) {
        return keyType.equals("uuid") ? 36 : 19;
    }

    public boolean isArray() {
        return baseType.endsWith("[]");
    }

    /** The base type, or for an array that of its elements. */
    public String elementType() {
        return baseType.replace("[]", "");
    }
}
