package io.firnid.migrations.internal.rules;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.Layout;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.PublicIdChange;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.SnowflakeKeys;
import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.KeySpace;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What concerns a key and its references as a whole. */
final class KeyRules {
    private KeyRules() {}

    static void check(Migration migration, Findings findings) {
        Schema schema = migration.schema();
        Map<List<String>, List<Map.Entry<KeyRecord, StoredFields>>> claimed = new HashMap<>();
        for (KeyRecord record : KeyRecord.all(schema)) {
            for (StoredFields reference : concat(
                    record.references().stream()
                            .filter(known -> known.is("declared"))
                            .toList(),
                    List.of(StoredFields.NONE))) {
                claimed.computeIfAbsent(
                                reference.values().isEmpty()
                                        ? KeyRecord.names(record.key())
                                        : KeyRecord.names(reference),
                                absent -> new ArrayList<>())
                        .add(Map.entry(record, reference));
            }
        }
        for (KeyChange key : migration.keys()) {
            options(migration, key, findings);
            source(migration, key, findings);
            foreignKeyOrder(migration, key, findings);
        }
        for (KeyChange key : concat(migration.keys(), migration.repairs())) {
            references(key, findings);
            for (Reference holder : key.holders()) {
                for (Map.Entry<KeyRecord, StoredFields> claim :
                        claimed.getOrDefault(KeyRecord.names(holder.tableColumn()), List.of())) {
                    boolean apart = holder instanceof Reference.Polymorphic typed
                            && claim.getValue()
                                    .find("type_value")
                                    .filter(value -> !value.equals(typed.typeValue()))
                                    .isPresent();
                    boolean shared = holder.otherKeys().contains(claim.getKey().key());
                    boolean typeColumnRenamed = holder instanceof Reference.Polymorphic
                            && claim.getKey().key().equals(key.key())
                            && claim.getValue()
                                    .find("type_column")
                                    .filter(name -> migration
                                            .schema()
                                            .column(holder.tableColumn().table(), name)
                                            .isEmpty())
                                    .isPresent();
                    if (!apart && !shared && !typeColumnRenamed) {
                        findings.add(
                                Code.UNSUPPORTED_REFERENCE,
                                holder.tableColumn(),
                                holder.tableColumn() + " has held the keys of "
                                        + claim.getKey().key()
                                        + " since that was migrated, and cannot take new ones for " + key.table() + ".",
                                "Leave it out, or revert " + claim.getKey().table() + " first.");
                    }
                }
            }
        }
        migration.tables().forEach(table -> migration.holders(table).forEach(column -> oneParent(column, findings)));
        for (PublicIdChange publicId : migration.publicIds()) {
            if (publicId.existing() == null) {
                findings.add(
                        Code.NULL_PUBLIC_ID,
                        "public_id",
                        "Once the migration is done, an insert that sends NULL for the public ID fails, as SimpleJdbcInsert's does for a column that it was not given.",
                        "Name the columns of such inserts (usingColumns).");
            }
        }
    }

    private static void options(Migration migration, KeyChange key, Findings findings) {
        Table table = key.table();
        TableRequest request = key.request();
        Optional<String> legacy =
                key.legacyColumn().filter(name -> !key.becomesPublicId() && migration.way() != Way.ONLINE);
        if (legacy.isPresent()
                && (migration.schema().column(table, legacy.get()).isPresent()
                        || !SqlText.fits(legacy.get())
                        || request.publicIdColumn().equals(legacy))) {
            findings.add(
                    Code.NAME_TAKEN,
                    table + "." + legacy.get(),
                    table + "." + legacy.get() + " cannot keep the old key: the name is taken or too long.",
                    "Name another legacy key column.");
        }
        if (key.becomesPublicId() && request.has(Option.LEGACY_KEY)) {
            findings.add(
                    Code.INVALID_OPTION,
                    table,
                    table + ": its uuid key becomes the public ID, so there is no legacy key to name.",
                    "Name the public ID instead, or choose no public ID.");
        }
    }

    /** What the columns must be able to hold besides the new keys. */
    private static void references(KeyChange key, Findings findings) {
        String type = key.format().columnType();
        boolean retyped = !key.oldType().equals(type);
        for (Reference reference : key.references()) {
            TableColumn column = reference.tableColumn();
            if (retyped && !reference.isText() && key.request().has(Option.KEEP_ORPHANS)) {
                findings.add(
                        Code.INVALID_OPTION,
                        key.table(),
                        key.table() + ": orphans cannot keep their values in a column of type " + type + ".",
                        "Correct them, or choose null-orphans.");
            }
            if (retyped && !reference.isText() && reference instanceof Reference.Polymorphic) {
                findings.add(
                        Code.UNSUPPORTED_REFERENCE,
                        column,
                        column + " is polymorphic, and such a column cannot become " + type + ".",
                        "Change it to text first, or give the rows of " + key.table() + " a column of their own.");
            }
            if (!reference.otherKeys().isEmpty()
                    && (!type.equals(WideKeys.TYPE)
                            || retyped
                            || reference.otherKeys().stream()
                                    .anyMatch(other -> other.column().isUuid()))) {
                findings.add(
                        Code.UNSUPPORTED_REFERENCE,
                        column,
                        column
                                + " refers to several tables, which needs integer keys in all of them, before and after.",
                        "Give the rows of " + key.table() + " a column of their own first.");
            }
            if (!reference.otherKeys().isEmpty() && key.request().has(Option.NULL_ORPHANS)) {
                findings.add(
                        Code.INVALID_OPTION,
                        column,
                        column + " refers to several tables, so its orphans cannot be set to NULL.",
                        "Correct them, or choose keep-orphans.");
            }
        }
    }

    /** What gives the keys before and after. */
    private static void source(Migration migration, KeyChange key, Findings findings) {
        Schema schema = migration.schema();
        if (key.format() instanceof SnowflakeKeys keys) {
            KeySpace space = keys.space();
            Layout recorded = schema.details().layouts().get(space.namespace());
            if (recorded != null && !recorded.equals(space.layout())) {
                findings.add(
                        Code.LAYOUT,
                        space.namespace(),
                        "The namespace " + space.namespace() + " has the layout " + recorded
                                + " in this database, but the migration has " + space.layout() + ".",
                        "Give the migration the application's layout (firnid.layout).");
            }
            if (!schema.server().mayInstall()) {
                findings.add(
                        Code.PRIVILEGE,
                        "firnid",
                        "The firnid schema is missing, and this role may not create it.",
                        "Let a role that may run `firnid install`, or grant this one CREATE on the database.");
            }
        }
        Column own = key.key().column();
        if (key.timed().isEmpty()
                && own.hasDefault()
                && schema.sequence(own.sequence()).isEmpty()) {
            findings.add(Code.NOT_CHECKED
                    .of(
                            key.key(),
                            "The default of " + key.key() + ", " + own.defaultValue()
                                    + ", names no sequence that Firnid can see, so it may still stop at the end of the old type.",
                            "Widen whatever it draws from yourself.")
                    .blockingIf(migration.hasRows()));
        }
        for (TableColumn tableColumn : key.tableColumns()) {
            schema.sequence(tableColumn.column().sequence()).ifPresent(sequence -> {
                boolean identity = !tableColumn.column().identity().isEmpty();
                if (identity
                        && migration.way() != Way.ONLINE
                        && key.timed().isPresent()
                        && tableColumn.equals(key.key())) {
                    requireUnshared(sequence, tableColumn, findings);
                }
                if (key.timed().isEmpty() && sequence.isNarrow() && !sequence.owned()) {
                    findings.add(
                            Code.PRIVILEGE,
                            sequence.name(),
                            "The limit of " + sequence.name() + " must rise, but it belongs to another role.",
                            "Migrate as a member of that role.");
                }
            });
        }
    }

    static void requireUnshared(Sequence sequence, TableColumn identity, Findings findings) {
        sequence.users()
                .forEach(user -> findings.add(
                        Code.CANNOT_REBUILD,
                        sequence.name(),
                        "The " + user + " uses " + sequence.name() + ", which is dropped with the identity of "
                                + identity + ".",
                        "Give it a sequence of its own first."));
    }

    /**
     * Foreign keys act in the order of their creation. Those on a migrated key are made again and keep their order among
     * themselves, but then come after any on the table's other columns.
     */
    private static void foreignKeyOrder(Migration migration, KeyChange key, Findings findings) {
        Schema schema = migration.schema();
        String column = key.key().name();
        for (Constraint moved : schema.foreignKeysTo(key.table())) {
            Table child = schema.table(moved.table());
            for (Constraint later : schema.foreignKeysFrom(child)) {
                if (moved.parentColumns().contains(column)
                        && "cnd".contains(moved.onDelete())
                        && later.parent() == moved.parent()
                        && later.oid() > moved.oid()
                        && !later.parentColumns().contains(column)
                        && "ar".contains(later.onDelete())
                        && !later.deferred()
                        && !later.name().matches("(?s).*_(?:new|both|firnid)_[0-9a-f]{8}")) {
                    findings.add(Code.FOREIGN_KEY_ORDER
                            .of(
                                    later.name(),
                                    "The foreign key " + later.name() + " of " + child.schema() + "." + child.name()
                                            + " will be checked before " + moved.name() + " has acted on a delete"
                                            + (migration.way() == Way.ONLINE ? ", from contract on." : "."),
                                    "If one row can hold both, drop and add the first again afterwards.")
                            .blockingIf(migration.hasRows()));
                }
            }
        }
    }

    private static void oneParent(ColumnChange column, Findings findings) {
        if (column.links().stream().allMatch(link -> link.key().timed().isEmpty())
                || column.links().stream()
                        .allMatch(link -> !link.reference().otherKeys().isEmpty())) {
            return;
        }
        Set<String> types = new HashSet<>();
        for (ColumnChange.Link link : column.links()) {
            boolean apart = link.reference() instanceof Reference.Polymorphic typed
                    && column.links().get(0).reference() instanceof Reference.Polymorphic first
                    && first.typeColumn().name().equals(typed.typeColumn().name())
                    && types.add(typed.typeValue());
            if (!apart && !link.equals(column.links().get(0))) {
                findings.add(
                        Code.UNSUPPORTED_REFERENCE,
                        column.tableColumn(),
                        column.tableColumn() + " would have to hold the keys of both "
                                + column.links().get(0).key().key() + " and "
                                + link.key().key() + ".",
                        "Keep only one of the two references, or declare each as polymorphic with a type of its own.");
            }
        }
    }
}
