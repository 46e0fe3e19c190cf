package io.firnid.migrations.internal.model;

import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a revert gives back: old rows get their old keys, and rows added since get the next numbers.
 *
 * @param legacy the column of the old keys; null if old rows kept theirs
 * @param sequence the one that the old default drew from, if that is to be moved
 * @param history the references that keep the keys of deleted rows: audit columns, and those that refer to such
 */
public record OldKeys(
        KeyRecord record,
        @Nullable TableColumn legacy,
        @Nullable String sequence,
        Set<TableColumn> history) implements KeyFormat {
    public boolean areUuids() {
        return record.fields().text("type").equals("uuid");
    }

    /** Their type in a map. Each column gets the one that it had. */
    @Override
    public String columnType() {
        return areUuids() ? "uuid" : WideKeys.TYPE;
    }

    /** SQL for a row's old key, which is NULL for a row added since; {@code row} is an alias with its dot, or empty. */
    public String of(String row) {
        return legacy != null
                ? row + legacy.sql()
                : Template.of("CASE WHEN <key> < <floor> THEN <key> END")
                        .with("key", row + record.key().sql())
                        .with("floor", record.fields().number("floor"))
                        .fill();
    }

    /**
     * Yields the rows of a map: {@code old_key} is the key that a row has now, and {@code replaced} says whether it was added.
     *
     * @param rows a condition on the rows {@code t}
     * @param next SQL for the number of the added row {@code key}
     */
    public String query(String rows, String next) {
        return Template.of("""
                SELECT t.<key>::<current> AS old_key, (<old>)::<type> AS new_key, NULL::bigint AS millis, false AS replaced
                FROM <table> t WHERE <old> IS NOT NULL AND <rows>
                UNION ALL
                SELECT key, <next>, NULL, true FROM (SELECT t.<key> FROM <table> t WHERE <old> IS NULL AND <rows> ORDER BY 1) added(key)""")
                .with("key", record.key().sql())
                .with("current", Orphans.typeOf(record.key()))
                .with("old", of("t."))
                .with("type", columnType())
                .with("table", record.table().sql())
                .with("rows", rows)
                .with("next", areUuids() ? PublicIdChange.RANDOM : next)
                .fill();
    }

    /** The highest number that was in use or drawn before the migration. No added row gets one up to it. */
    public long highestIssued() {
        return Math.max(record.fields().number("highest"), record.fields().number("drawn"));
    }

    /** The highest number ever given out: a deleted row's key may live on in a URL. A sequence that was set to a new key tells nothing. */
    public String last() {
        return "greatest(" + highestIssued() + "::bigint, (SELECT max(" + of("") + ") FROM "
                + record.table().sql() + ")"
                + (sequence == null
                        ? ""
                        : Template.of(", CASE WHEN <position> < <floor> THEN <position> END")
                                .with("position", Sequence.position(sequence))
                                .with("floor", floor())
                                .fill())
                + ")";
    }

    /** The lowest number that only a new key can be. */
    public long floor() {
        return record.fields().find("floor").map(Long::parseLong).orElse(Long.MAX_VALUE);
    }

    /** SQL for the rows that were added since. */
    public String added() {
        return "FROM " + record.table().sql() + " WHERE " + of("") + " IS NULL";
    }

    /** Whether a column can hold a new key beside the restored ones, given the width. */
    public boolean takesBoth(Reference reference) {
        return reference.isText() || Orphans.typeOf(record.key()).equals(columnType());
    }

    public boolean keepsHistory(Reference reference) {
        return takesBoth(reference) && history.contains(reference.tableColumn());
    }

    /** Whether a reference's orphans may become NULL. */
    public boolean isNullable(Reference reference) {
        return !keepsHistory(reference)
                && (reference instanceof Reference.Array
                        || !reference.tableColumn().column().notNull());
    }

    /**
     * SQL that is true of an orphan which may not stay. One from before the migration may. Any other could come to hit a row that it
     * never meant, unless it is a Snowflake key far above the restored ones, in a column that stays wide.
     *
     * @param highest SQL for the highest number that the revert gives to a row
     */
    public String refuses(String orphan, boolean kept, String highest) {
        if (areUuids() || record.key().column().isUuid()) {
            return String.valueOf(!kept);
        }
        return "(" + orphan + " > " + highestIssued()
                + (kept
                        ? Template.of(" AND <orphan> < greatest(<floor>, <highest> + 1)")
                                .with("orphan", orphan)
                                .with("floor", record.fields().number("floor"))
                                .with("highest", highest)
                                .fill()
                        : "")
                + (legacy == null
                        ? ""
                        : " OR EXISTS (SELECT FROM " + record.table().sql() + " o WHERE " + of("o.") + " = " + orphan
                                + " OFFSET 0)")
                + ")";
    }

    @Override
    public String toString() {
        return "the old keys";
    }
}
