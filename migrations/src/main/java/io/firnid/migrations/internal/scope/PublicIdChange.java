package io.firnid.migrations.internal.scope;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Text;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A public ID that is missing or incomplete.
 *
 * @param existing the {@code uuid} column of that name, if the table has one
 */
public record PublicIdChange(
        Table table, String name, @Nullable Column existing) {
    public String sql() {
        return identifier(name);
    }

    public boolean needsIndex() {
        return existing == null || !existing.unique();
    }

    /** The check that an existing column can take a unique index. */
    public Optional<String> check() {
        if (existing == null || existing.unique()) {
            return Optional.empty();
        }
        return Optional.of(Text.fill("""
                SELECT format('%s: %s values occur more than once. Make them unique, or set the repeats to NULL.', <label>, n)
                FROM (SELECT count(<column>) - count(DISTINCT <column>) FROM <table>) repeats(n) WHERE n > 0""", "label", literal(table + "." + name), "column", sql(), "table", table.sql()));
    }
}
