package io.firnid.migrations.internal.state;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.StoredState;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a migration leaves for a later verification or revert. It is JSON in the comment of a check constraint on the
 * key, so it is dumped, restored and dropped with its table, and it follows the key column through a rename.
 *
 * <p>Format 1 holds: {@code firnid} (1); {@code mode} ({@code online} or {@code prepared}; absent in place);
 * {@code key_type} (absent for Snowflake keys), {@code layout}, {@code namespace}, {@code datacenter}; the key's old
 * {@code type}, {@code default}, {@code sequence}, {@code identity} and {@code identity_sequence} (comment, grants);
 * {@code keep_orphans}, {@code legacy}, {@code legacy_index}, {@code public_id}, {@code public_id_added},
 * {@code time_source}, {@code time_kind}, {@code time_column}, {@code zone}, {@code definitions} (hashes),
 * {@code sequence_type} and {@code sequence_max} (if its limit was raised), {@code accepted} (a finding on each line),
 * {@code unrelated} (a column on each line), {@code references} (schema, table, column, type, declared, audit, orphans,
 * type_column, type_value, old); and from the run {@code rows}, {@code highest}, {@code drawn}, {@code floor},
 * {@code spill}, {@code replaced}, {@code fingerprint}, {@code numbered_at} and {@code at}.
 */
public record KeyRecord(
        TableColumn key,
        String constraint,
        StoredFields fields,
        List<StoredFields> references,
        List<StoredFields> identityGrants) {
    private static final String FORMAT = "1";
    private static final Pattern CHECK_NAME = Pattern.compile(".*_(?:snowflake|uuid_v7)_key\\d*", Pattern.DOTALL);

    public static Optional<KeyRecord> of(Schema schema, Table table) {
        return schema.record(table).map(comment -> read(schema, comment));
    }

    public static List<KeyRecord> all(Schema schema) {
        return schema.parts().stored().records().stream()
                .map(comment -> read(schema, comment))
                .toList();
    }

    private static KeyRecord read(Schema schema, StoredState.Comment comment) {
        Table table = schema.table(comment.table());
        StoredFields fields = new StoredFields(comment.fields());
        if (!fields.text("firnid").equals(FORMAT)) {
            throw new ConfigurationException(table + " was migrated by a later release of Firnid (format "
                    + fields.text("firnid") + "). Upgrade Firnid.");
        }
        return new KeyRecord(
                schema.origin(table, comment.column()),
                comment.constraint(),
                fields,
                comment.references().stream().map(StoredFields::new).toList(),
                comment.grants().stream().map(StoredFields::new).toList());
    }

    /**
     * The statement that writes a record.
     *
     * @param figures SQL for a JSON object of what only the run can know
     * @param references SQL for a JSON object each
     */
    public static String write(
            Table table, String constraint, Map<String, ?> fields, String figures, List<String> references) {
        return SqlText.dynamic(Template.of("""
                <comment> || quote_literal(<fields>
                  || <figures>
                  || jsonb_build_object('firnid', <format>, 'at', now(), 'references', ARRAY[<references>]::jsonb[]))""")
                .with(
                        "comment",
                        literal("COMMENT ON CONSTRAINT " + identifier(constraint) + " ON " + table.sql() + " IS "))
                .with("fields", SqlText.json(fields))
                .with("figures", figures)
                .with("format", FORMAT)
                .with("references", String.join(",\n    ", references))
                .fill());
    }

    /** The statement that adds fields and references to this record, and removes some of its references. */
    public String amend(Map<String, ?> more, List<String> added, List<StoredFields> removed) {
        return change(Template.of("""
                record || <fields> || jsonb_build_object('references', ARRAY(
                  SELECT kept FROM jsonb_array_elements(record -> 'references') kept
                  WHERE NOT kept @> ANY (ARRAY[<removed>]::jsonb[])) || ARRAY[<references>]::jsonb[])""")
                .with("fields", SqlText.json(more))
                .with("removed", SqlText.join(removed, KeyRecord::identity))
                .with("references", String.join(",\n    ", added))
                .fill());
    }

    /** The statement that records how many orphans one of its references has. */
    public String countOrphans(int reference, String count) {
        return change("jsonb_set(record, '{references," + reference + ",orphans}', to_jsonb(" + count + "))");
    }

    private String change(String json) {
        return SqlText.dynamic(Template.of("""
                (SELECT <comment> || quote_literal(<json>)
                 FROM (SELECT obj_description(oid, 'pg_constraint')::jsonb FROM pg_constraint
                       WHERE conrelid = <table>::regclass AND conname = <name>) stored(record))""")
                .with(
                        "comment",
                        literal("COMMENT ON CONSTRAINT " + identifier(constraint) + " ON " + table().sql() + " IS "))
                .with("json", json)
                .with("table", literal(table().sql()))
                .with("name", literal(constraint))
                .fill());
    }

    /** SQL for a JSON object of the fields that tell a reference from the others. */
    private static String identity(StoredFields reference) {
        Map<String, String> fields = new HashMap<>(reference.values());
        fields.keySet().retainAll(List.of("schema", "table", "column", "type_column", "type_value"));
        return SqlText.json(fields);
    }

    /**
     * The finding for a table without a record that still has the check which carried one. Its keys are new ones
     * already, and nothing says any more which columns hold them.
     */
    public static Optional<RuleFinding> lost(Schema schema, Table table) {
        return schema.constraints(table).stream()
                .filter(check -> check.isCheck()
                        && !check.inherited()
                        && CHECK_NAME.matcher(check.name()).matches()
                        && table.primaryKey().containsAll(check.columns()))
                .findFirst()
                .map(check -> Code.RECORD_LOST.of(
                        table,
                        table + " has been migrated, but the record of that, the comment on its check " + check.name()
                                + ", is gone, as after a dump or restore with --no-comments.",
                        "Copy that COMMENT ON CONSTRAINT from the original database or a full dump."));
    }

    public Table table() {
        return key.table();
    }

    public boolean keptKeys() {
        return fields.find("legacy").isEmpty();
    }

    public boolean isOnline() {
        return fields.text("mode").equals("online");
    }

    /** The findings that the user accepted for the run. */
    public Acceptance accepted() {
        return Acceptance.NONE.plus(fields.text("accepted").lines().toList());
    }

    /** The column of old keys, found through its index if it has been renamed. */
    public Optional<TableColumn> legacyColumn(Schema schema) {
        return schema.indexes(table()).stream()
                .filter(index -> index.name().equals(fields.text("legacy_index")))
                .flatMap(index -> index.columns().stream())
                .filter(column -> !table().primaryKey().contains(column))
                .findFirst()
                .or(() -> fields.find("legacy"))
                .flatMap(name -> schema.column(table(), name));
    }

    /** What was recorded of a column that followed the key, by the name that it had then. */
    public Optional<StoredFields> reference(TableColumn tableColumn) {
        return references.stream()
                .filter(reference -> names(reference).equals(names(tableColumn)))
                .findFirst();
    }

    public static List<String> names(StoredFields reference) {
        return List.of(reference.text("schema"), reference.text("table"), reference.text("column"));
    }

    public static List<String> names(TableColumn tableColumn) {
        return List.of(tableColumn.table().schema(), tableColumn.table().name(), tableColumn.name());
    }
}
