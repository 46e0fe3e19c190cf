package io.firnid.migrations.internal.inplace;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** For a revert: the numbers that rows added since the migration get, and the key's old default. */
final class Restoration {
    private final KeyRecord record;
    private final String oldKey;
    private final @Nullable String sequence;

    /** @param oldKey SQL for a row's old key; NULL for a row added since */
    Restoration(Catalog catalog, Findings findings, KeyRecord record, String oldKey) throws SQLException {
        this.record = record;
        this.oldKey = oldKey;
        // The sequence that the column still owns may have been renamed since, as Rails does along with a table.
        String owned = record.key().column().sequence();
        Optional<String> recorded =
                record.text("sequence").filter(name -> record.text("identity").isEmpty());
        if (recorded.isPresent()
                && owned != null
                && !catalog.database()
                        .holds(
                                "SELECT EXISTS (SELECT FROM pg_sequence WHERE seqrelid::regclass::text = ?)",
                                recorded.get())) {
            recorded = Optional.of(owned);
        }
        sequence = recorded.isEmpty()
                ? null
                : catalog.database().texts("""
                        SELECT seqrelid::regclass::text FROM pg_sequence
                        WHERE seqrelid::regclass::text = ? AND has_sequence_privilege(seqrelid, 'SELECT')
                          AND has_sequence_privilege(seqrelid, 'UPDATE')""", recorded.get()).stream()
                        .findFirst()
                        .orElse(null);
        if (recorded.isPresent() && sequence == null) {
            findings.problem(record.key() + " drew its keys from the sequence " + recorded.get()
                    + ", which is gone or closed to this role. Create it again, or grant SELECT and UPDATE on it.");
        } else if (record.text("sequence").isEmpty()) {
            findings.warning(record.key()
                    + " had no sequence of its own. Move whatever gave out its keys past the highest one.");
        }
    }

    /** Yields {@code old_key}, the key that a row has now, {@code new_key}, and whether it was {@code added}. */
    String query() {
        return Text.fill(
                """
                SELECT <key>::bigint AS old_key, (<old>)::bigint AS new_key, false AS added FROM <table> WHERE <old> IS NOT NULL
                UNION ALL
                SELECT <key>, <last> + row_number() OVER (ORDER BY <key>), true FROM <table> WHERE <old> IS NULL""",
                "key",
                record.key().column().sql(),
                "old",
                oldKey,
                "table",
                record.key().table().sql(),
                "last",
                last());
    }

    String check(String type) {
        return Text.fill(
                """
                SELECT format('%s: %s added since the migration would take the keys past the end of %s. Delete some, or stay on Snowflake keys.',
                              <label>, <rows>, <type>)
                FROM (SELECT count(*) FROM <table> WHERE <old> IS NULL) added(n) WHERE n > 0 AND <last>::numeric + n > <limit>""",
                "label",
                literal(record.key().toString()),
                "rows",
                Checks.rows("n"),
                "type",
                literal(type),
                "table",
                record.key().table().sql(),
                "old",
                oldKey,
                "last",
                last(),
                "limit",
                Column.INTEGER_TYPES.getOrDefault(type, Long.MAX_VALUE));
    }

    /** Moves the sequence at once, because the next table of the revert may share it. */
    List<String> advanceSequence(KeyMap map) {
        return sequence == null
                ? List.of()
                : List.of("SELECT setval(" + literal(sequence) + ", max(new_key)) FROM " + map.table()
                        + " HAVING bool_or(added)");
    }

    List<String> restoreDefault(KeyMap map) {
        String alter = "ALTER TABLE " + record.key().table().sql() + " ALTER COLUMN "
                + record.key().column().sql();
        Optional<String> identity = record.text("identity");
        if (identity.isEmpty()) {
            return record.text("default").map(value -> alter + " SET DEFAULT " + withSequence(value)).stream()
                    .toList();
        }
        return List.of(
                alter + " ADD " + identity.get(),
                Text.fill(
                        """
                SELECT setval(seqrelid, last) FROM pg_sequence,
                  (SELECT greatest(max(new_key) FILTER (WHERE added), <drawn>) FROM <map>) drawn(last)
                WHERE seqrelid = <sequence>::regclass AND last BETWEEN seqmin AND seqmax""",
                        "drawn",
                        record.number("drawn"),
                        "map",
                        map.table(),
                        "sequence",
                        literal(record.text("sequence").orElseThrow())));
    }

    private String withSequence(String oldDefault) {
        return sequence == null
                ? oldDefault
                : oldDefault.replace(
                        "'" + record.text("sequence").orElseThrow().replace("'", "''") + "'", literal(sequence));
    }

    /** SQL for the lowest number that only a Snowflake key can be, and that the revert gives to no row. */
    String clearOfKeys() {
        return "greatest(" + record.number("floor") + ", " + last() + "::numeric + 1 + (SELECT count(*) FROM "
                + record.key().table().sql() + " WHERE " + oldKey + " IS NULL))";
    }

    /** The highest number ever given out: a deleted row's key may live on in a URL. */
    private String last() {
        return "greatest(" + Math.max(record.number("highest"), record.number("drawn")) + "::bigint, (SELECT max("
                + oldKey + ") FROM "
                + record.key().table().sql() + ")"
                + (sequence == null
                        ? ""
                        : ", (SELECT last_value - CASE WHEN is_called THEN 0 ELSE 1 END FROM " + sequence + ")")
                + ")";
    }
}
