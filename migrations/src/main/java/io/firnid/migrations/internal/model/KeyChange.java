package io.firnid.migrations.internal.model;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNullElse;

import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.SqlText;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A key that changes, and the columns that follow it.
 *
 * @param times what its new values are derived from; null if old rows keep theirs, or if the times were refused
 * @param legacy if the table is migrated already, and only these references have yet to follow: the column whose values they hold
 */
public record KeyChange(
        TableRequest request,
        TableColumn key,
        KeyFormat format,
        List<Reference> references,
        @Nullable RowTimes times,
        @Nullable TableColumn legacy) {
    public KeyChange(TableRequest request, TableColumn key, KeyFormat format, List<Reference> references) {
        this(request, key, format, references, null, null);
    }

    /** The column that holds the old keys now. */
    public TableColumn source() {
        return requireNonNullElse(legacy, key);
    }

    public Table table() {
        return key.table();
    }

    /** Whether old rows keep their values. */
    public boolean keepsKeys() {
        return request.has(Option.KEEP_KEYS) || format instanceof WideKeys;
    }

    /** The format of the keys that new rows get; empty if their source stays. */
    public Optional<KeyFormat.Timed> timed() {
        return format instanceof KeyFormat.Timed timed ? Optional.of(timed) : Optional.empty();
    }

    /** The keys that it gets back, if this is a revert. */
    public Optional<OldKeys> restored() {
        return format instanceof OldKeys old ? Optional.of(old) : Optional.empty();
    }

    /** Whether the user chose what happens to references that reach no row. */
    public boolean allowsOrphans() {
        return request.has(Option.KEEP_ORPHANS) || request.has(Option.NULL_ORPHANS);
    }

    /** What becomes of those values of a reference that reach no row. */
    public OnMissingKey orphans(Reference reference) {
        if (format instanceof OldKeys old) {
            return old.takesBoth(reference) && !nullsOrphans(old, reference) ? OnMissingKey.KEPT : OnMissingKey.NULL;
        }

        if (request.has(Option.KEEP_ORPHANS)
                || (reference.audit() && (reference.isText() || oldType().equals(format.columnType())))) {
            return OnMissingKey.KEPT;
        }
        return request.has(Option.NULL_ORPHANS) ? OnMissingKey.NULL : OnMissingKey.IMPOSSIBLE;
    }

    boolean nullsOrphans(OldKeys old, Reference reference) {
        return request.has(Option.NULL_ORPHANS) && old.isNullable(reference);
    }

    /** Whether the old key is a UUID that becomes the public ID, so that every URL keeps working. */
    public boolean becomesPublicId() {
        return timed().isPresent()
                && key.column().isUuid()
                && request.publicIdColumn().isPresent();
    }

    /** The column that keeps the old key; empty if the values stay, or are restored. */
    public Optional<String> legacyColumn() {
        if (keepsKeys() || timed().isEmpty()) {
            return Optional.empty();
        }
        return becomesPublicId()
                ? request.publicIdColumn()
                : Optional.of(request.value(Option.LEGACY_KEY).orElse(SqlText.name("legacy_" + key.name(), "")));
    }

    /** The type of its old values in a map. */
    public String oldType() {
        return Orphans.typeOf(source());
    }

    /** The key, unless that has changed already, then its references. */
    public List<Reference> holders() {
        return legacy != null ? references : concat(List.of(new Reference.Single(key, false)), references);
    }

    public List<TableColumn> tableColumns() {
        return holders().stream().map(Reference::tableColumn).toList();
    }

    public KeyChange with(@Nullable RowTimes resolved) {
        return new KeyChange(request, key, format, references, resolved, legacy);
    }

    public KeyChange withReferences(List<Reference> others) {
        return new KeyChange(request, key, format, others, times, legacy);
    }

    /** SQL for the highest old key that anything may still hold: a row, or an orphan that is left in place. */
    public String highest() {
        if (key.column().isUuid()) {
            return "NULL::bigint";
        }
        List<Reference> holders = holders().stream()
                .filter(holder -> holder.tableColumn().equals(key)
                        || (!holder.isText()
                                && holder.otherKeys().isEmpty()
                                && (keepsKeys() || orphans(holder) == OnMissingKey.KEPT)))
                .toList();
        return "greatest(0::bigint, "
                + join(holders, holder -> "(SELECT max(value) FROM (" + holder.values(oldType()) + ") held)") + ")";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyChange change && change.key.equals(key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }
}
