package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Template;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A public ID that is missing or incomplete.
 *
 * @param existing the {@code uuid} column of that name that the user had; null if the run adds it
 * @param source the {@code uuid} key whose old values it takes; null for random ones
 * @param indexed whether a unique index on it is there already
 */
public record PublicIdChange(
        Table table,
        String name,
        @Nullable Column existing,
        @Nullable Column source,
        boolean indexed) {
    public static final String RANDOM = "pg_catalog.gen_random_uuid()";

    public String sql() {
        return identifier(name);
    }

    /** SQL for the value of a row that has none; {@code row} is an alias with its dot, or empty. */
    public String value(String row) {
        return source == null ? RANDOM : row + source.sql();
    }

    /** The check that an existing column can take a unique index. */
    public Optional<Check> check() {
        return existing == null || indexed
                ? Optional.empty()
                : Optional.of(
                        repeats(new TableColumn(table, existing), "Make them unique, or set the repeats to NULL."));
    }

    /** The check that no value of a column occurs twice. */
    public static Check repeats(TableColumn tableColumn, String remedy) {
        return new Check(
                Code.REPEATED_VALUES,
                tableColumn.toString(),
                Template.of("""
                SELECT format('%s: %s values occur more than once.', <label>, n), <remedy>
                FROM (SELECT count(<column>) - count(DISTINCT <column>) FROM <table>) repeats(n) WHERE n > 0""")
                        .with("label", literal(tableColumn.toString()))
                        .with("remedy", literal(remedy))
                        .with("column", tableColumn.sql())
                        .with("table", tableColumn.table().sql())
                        .fill());
    }
}
