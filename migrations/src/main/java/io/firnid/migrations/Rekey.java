package io.firnid.migrations;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.UserInput;
import io.firnid.migrations.internal.specfile.SpecFiles;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/**
 * One table to migrate, and how.
 *
 * <pre>{@code
 * Rekey.table("orders").createdAt("created_at").referencedBy("audit_log.order_id")
 * Rekey.table("visits").widenOnly()
 * }</pre>
 *
 * <p>Most tables need {@link #table} and one of {@link #createdAt}, {@link #widenOnly} and {@link #keepKeys}. Add
 * {@link #referencedBy} for a column that holds the keys without a foreign key. Where a table needs any other method, the
 * migration is refused and names it. For many tables, read a spec file with {@link #fromClasspath}.
 *
 * <p>Names are data, never SQL. Give them as the catalog spells them, without quotes; a table may be qualified, as in
 * {@code sales.orders}. The quoted SQL spelling is understood too.
 *
 * <p>Immutable: each method returns a new value, and threads may share it.
 */
public final class Rekey {
    private final TableRequest request;

    private Rekey(TableRequest request) {
        this.request = request;
    }

    /** Names a table whose primary key is one integer or {@code uuid} column, besides any by which it is partitioned. */
    public static Rekey table(String name) {
        return new Rekey(UserInput.table(name));
    }

    /** Derives keys from a {@code timestamptz} column, or a {@code timestamp} or {@code date} with a {@link #zone}. */
    public Rekey createdAt(String column) {
        return withText(Option.COLUMN, column);
    }

    /**
     * The key and its references become {@code bigint}, and the limit of its sequence rises. Nothing else changes: no
     * value, no name, no default. It adds no public ID and leaves no record.
     */
    public Rekey widenOnly() {
        return with(Option.WIDEN_ONLY, "");
    }

    /** Old rows keep their keys, widened, and so do not sort by time. Only new rows get Snowflake keys. */
    public Rekey keepKeys() {
        return with(Option.KEEP_KEYS, "");
    }

    /**
     * Declares a column that holds this table's keys without a foreign key: as numbers, as text or in an array. If the
     * table is migrated already, the old keys in the column are translated.
     */
    public Rekey referencedBy(String table, String column) {
        return new Rekey(request.withReference(UserInput.column(table, column)));
    }

    /** The same, as {@code table.column} or {@code schema.table.column}. */
    public Rekey referencedBy(String tableAndColumn) {
        return new Rekey(request.withReference(ColumnName.parse(tableAndColumn)));
    }

    /**
     * The tables of a spec file, such as {@code firnid inspect --write-spec} writes.
     *
     * @throws ConfigurationException if the file cannot be read, or holds a mistake; the message names its line
     */
    public static List<Rekey> fromFile(Path spec) {
        return of(SpecFiles.fromFile(spec));
    }

    /** The same, for a resource such as {@code db/keys.yaml}, from the root of the class path that holds the owner. */
    public static List<Rekey> fromClasspath(Class<?> owner, String spec) {
        return of(SpecFiles.fromClasspath(owner, spec));
    }

    /** The same, from a stream, which stays open. The name stands for the file in messages. */
    public static List<Rekey> fromStream(String name, InputStream spec) {
        return of(SpecFiles.fromStream(name, spec));
    }

    /** The zone in which {@code timestamp} or {@code date} values were written. */
    public Rekey zone(ZoneId zone) {
        return with(Option.ZONE, zone.getId());
    }

    /** Derives keys from a number of seconds since 1970. */
    public Rekey createdAtEpochSeconds(String column) {
        return withText(Option.EPOCH_SECONDS, column);
    }

    /** Derives keys from a number of milliseconds since 1970. */
    public Rekey createdAtEpochMillis(String column) {
        return withText(Option.EPOCH_MILLIS, column);
    }

    /** Derives keys from an SQL expression over the row. This alone is run as SQL: never build it from input. */
    public Rekey createdAtExpression(String sql) {
        return withText(Option.EXPRESSION, sql);
    }

    /** Gives each row the time of the row that its column refers to, in a table of the same migration. */
    public Rekey createdAtOfParent(String referencingColumn) {
        return withText(Option.PARENT, referencingColumn);
    }

    /** Gives each row a time column of the row that its column refers to; that table need not be migrated. */
    public Rekey createdAtOfParent(String referencingColumn, String parentTimeColumn) {
        return createdAtOfParent(referencingColumn).withText(Option.PARENT_COLUMN, parentTimeColumn);
    }

    /** The time of rows whose own is NULL and, unless {@link #clampTimes} is chosen, out of range. */
    public Rekey fallbackTime(Instant time) {
        return with(Option.FALLBACK, UserInput.fallbackTime(time));
    }

    /** Gives too early rows the earliest usable time, and future rows the time of the run. */
    public Rekey clampTimes() {
        return with(Option.CLAMP, "");
    }

    /** Declares that {@code table.column} holds this table's keys in the rows whose type column, read as text, has a value. */
    public Rekey polymorphicReference(String tableAndColumn, String typeColumn, String value) {
        return new Rekey(request.withPolymorphic(UserInput.polymorphicColumn(tableAndColumn, typeColumn, value)));
    }

    /**
     * Declares an audit or history table of this one, such as Envers's {@code orders_aud}. Its column of the key's name
     * follows, and it gets the public ID. The rows of deleted entities keep their old keys. Any other column of an audit
     * table that holds this table's keys is named as {@code table.column}, and so is that of a table with a key of its own.
     */
    public Rekey auditedIn(String tableOrColumn) {
        return new Rekey(request.withAudit(UserInput.auditTable(tableOrColumn)));
    }

    /** Says that {@code table.column} only looks like a reference to this table, or no longer exists. */
    public Rekey notReferencedBy(String tableAndColumn) {
        return new Rekey(request.withUnrelated(ColumnName.parse(tableAndColumn)));
    }

    /** The same, only for the rows whose type column has a value. */
    public Rekey notReferencedBy(String tableAndColumn, String typeColumn, String value) {
        return new Rekey(request.withUnrelated(UserInput.polymorphicColumn(tableAndColumn, typeColumn, value)));
    }

    /** References to rows that do not exist keep their values, which no new key will equal. */
    public Rekey keepOrphans() {
        return with(Option.KEEP_ORPHANS, "");
    }

    /** References to rows that do not exist become NULL. */
    public Rekey nullOrphans() {
        return with(Option.NULL_ORPHANS, "");
    }

    /** The kind of key that rows get; {@link KeyType#SNOWFLAKE} by default. */
    public Rekey keyType(KeyType type) {
        return type == KeyType.UUID_V7 ? with(Option.UUID_V7, "") : new Rekey(request.without(Option.UUID_V7));
    }

    /** Names the public ID's column; {@code public_id} by default. An existing {@code uuid} column keeps its values. */
    public Rekey publicId(String column) {
        return withText(Option.PUBLIC_ID, column);
    }

    /** Adds no public ID. */
    public Rekey withoutPublicId() {
        return with(Option.NO_PUBLIC_ID, "");
    }

    /** Adds the public ID and leaves the key alone. */
    public Rekey publicIdOnly() {
        return with(Option.PUBLIC_ID_ONLY, "");
    }

    /** Names the column that keeps the old key; {@code legacy_<key column>} by default. */
    public Rekey legacyKey(String column) {
        return withText(Option.LEGACY_KEY, column);
    }

    /** Goes ahead although a check, index, policy or view compares a key with a number. They are left as written. */
    public Rekey acceptKeyLiterals() {
        return with(Option.ACCEPT_KEY_LITERALS, "");
    }

    /** Online only: names the new key's column; {@code snowflake_id} by default. */
    public Rekey newKey(String column) {
        return withText(Option.NEW_KEY, column);
    }

    /** Online only: names the column that takes over from {@code table.column}; by default it adds {@code _snowflake}. */
    public Rekey newReference(String tableAndColumn, String newColumn) {
        return new Rekey(request.withNewReference(
                UserInput.reference(tableAndColumn), UserInput.text(Option.NEW_REFERENCES, newColumn)));
    }

    @Override
    public String toString() {
        return "Rekey " + request.table() + " " + request.options();
    }

    TableRequest request() {
        return request;
    }

    static List<TableRequest> requests(List<Rekey> tables) {
        if (tables.isEmpty()) {
            throw new ConfigurationException("No table is named. Name at least one.");
        }
        return tables.stream().map(table -> table.request).toList();
    }

    static List<Rekey> of(List<TableRequest> requests) {
        return requests.stream().map(Rekey::new).toList();
    }

    private Rekey with(Option option, String value) {
        return new Rekey(request.with(option, value));
    }

    private Rekey withText(Option option, String text) {
        return with(option, UserInput.text(option, text));
    }
}
