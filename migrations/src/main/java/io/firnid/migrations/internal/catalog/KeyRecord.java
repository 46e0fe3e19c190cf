package io.firnid.migrations.internal.catalog;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.migrations.internal.request.KeySpace;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a migration leaves for a later verification or revert. It is JSON in the comment of a check constraint on the
 * key, so it is dumped, restored and dropped with its table, and it follows the key column through a rename.
 *
 * <p>Format 1 holds: {@code firnid} (1), {@code layout}, {@code namespace}, {@code datacenter}; the key's old
 * {@code type}, {@code default}, {@code sequence}, {@code identity} and {@code identity_sequence} (comment,
 * grants); {@code keep_orphans}, {@code legacy}, {@code legacy_index},
 * {@code public_id}, {@code public_id_added}, {@code time_kind}, {@code time_column}, {@code zone}, {@code definitions}
 * (hashes), {@code references} (schema, table, column, type, declared, orphans); and from the run {@code rows},
 * {@code highest}, {@code drawn}, {@code floor}, {@code spill}, {@code replaced}, {@code fingerprint} and {@code at}.
 * Readers ignore fields that they do not know.
 */
public record KeyRecord(Place key, String constraint, Map<String, String> fields, List<Referrer> references) {
    public static final int FORMAT = 1;

    private static final String RECORDS = """
            SELECT k.conrelid, k.conname, a.attname, d.description
            FROM pg_constraint k
            JOIN pg_description d ON d.classoid = 'pg_constraint'::regclass AND d.objoid = k.oid
            JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[1] AND a.attinhcount = 0
            WHERE k.contype = 'c' AND d.description ~ '^[{].*"firnid": [0-9]+[,}]'
              AND EXISTS (SELECT FROM pg_constraint WHERE conrelid = k.conrelid AND contype = 'p')
            """;

    /** A column that followed the key, by the name and type that it had then. */
    public record Referrer(String schema, String table, String column, String type, boolean declared, long orphans) {
        public boolean is(Place place) {
            return place.table().schema().equals(schema)
                    && place.table().name().equals(table)
                    && place.column().name().equals(column);
        }

        @Override
        public String toString() {
            return schema + "." + table + "." + column;
        }
    }

    public static Optional<KeyRecord> of(Catalog catalog, Table table) throws SQLException {
        return catalog
                .database()
                .list(RECORDS + "AND k.conrelid = ?::oid", row -> read(catalog, row), table.oid())
                .stream()
                .findFirst();
    }

    public static List<KeyRecord> all(Catalog catalog) throws SQLException {
        return catalog.database().list(RECORDS + "ORDER BY k.conrelid::regclass::text", row -> read(catalog, row));
    }

    private static KeyRecord read(Catalog catalog, ResultSet found) throws SQLException {
        Place key = catalog.origin(found.getLong("conrelid"), found.getString("attname"));
        String json = found.getString("description");
        Map<String, String> fields = new HashMap<>();
        catalog.database()
                .list(
                        "SELECT * FROM jsonb_each_text(?::jsonb) WHERE value IS NOT NULL",
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        json)
                .forEach(field -> fields.put(field.getKey(), field.getValue()));
        if (!String.valueOf(FORMAT).equals(fields.get("firnid"))) {
            throw new ConfigurationException(key.table() + " was migrated by a later release of Firnid (format "
                    + fields.get("firnid") + "). Upgrade Firnid.");
        }
        List<Referrer> references = catalog.database()
                .list(
                        """
                        SELECT * FROM jsonb_to_recordset(?::jsonb -> 'references')
                          AS r(schema text, "table" text, "column" text, type text, declared boolean, orphans bigint)""",
                        row -> new Referrer(
                                row.getString(1),
                                row.getString(2),
                                row.getString(3),
                                row.getString(4),
                                row.getBoolean(5),
                                row.getLong(6)),
                        json);
        return new KeyRecord(key, found.getString("conname"), fields, references);
    }

    public Optional<String> text(String field) {
        return Optional.ofNullable(fields.get(field));
    }

    public long number(String field) {
        return text(field).map(Long::parseLong).orElse(0L);
    }

    public boolean keptKeys() {
        return text("legacy").isEmpty();
    }

    /** The column of old keys, found through its index if it has been renamed. */
    public Optional<Column> legacyColumn(Catalog catalog) throws SQLException {
        List<String> indexed = catalog.database()
                .texts("""
                SELECT attname FROM pg_index JOIN pg_class c ON c.oid = indexrelid
                JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
                WHERE indrelid = ?::oid AND c.relname::text = ?""", key.table().oid(), text("legacy_index").orElse(""));
        return indexed.stream().findFirst().or(() -> text("legacy")).flatMap(key.table()::column);
    }

    public KeySpace keySpace() {
        return new KeySpace(
                Layout.parse(text("layout").orElseThrow()), text("namespace").orElseThrow(), (int)
                        number("datacenter"));
    }

    public Optional<Referrer> referrer(Place place) {
        return references.stream().filter(reference -> reference.is(place)).findFirst();
    }
}
