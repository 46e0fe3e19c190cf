package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OldKeys;
import io.firnid.migrations.internal.model.PublicIdChange;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The private copy of one table or partition: its name, its columns, and the SQL that makes its rows from the table's. */
final class TableCopy {
    /** In each row of a copy, the place of the row that it was made from. */
    static final String SOURCE = "firnid_source";

    /** Where new values move rows between partitions: the partition of that place. */
    static final String SOURCE_TABLE = "firnid_source_table";

    /** In a revert, which leaves no legacy key: the key that the row has in the table. */
    static final String OLD_KEY = "firnid_old_key";

    /** How the value of the legacy key starts in a revert. */
    static final String EMPTY = "NULL::";

    /**
     * A column of the copy.
     *
     * @param original the table's column that it stands for; null if the migration adds it
     * @param value SQL over the table's row {@code t}; empty for a generated column
     */
    record CopyColumn(
            String name,
            String type,
            boolean notNull,
            @Nullable Column original,
            String value) {
        String sql() {
            return identifier(name);
        }
    }

    final Table table;
    final List<CopyColumn> fields = new ArrayList<>();

    /** The columns that the swap drops. Besides the source, they hold old references, by which the children of a key are found. */
    final List<CopyColumn> hidden = new ArrayList<>();

    final Map<String, ColumnChange> changes = new HashMap<>();
    private final HelperObjects helpers;
    private final Translation translation;
    private final Table root;
    private final boolean routed;

    TableCopy(HelperObjects helpers, List<Table> tree, Table table) {
        Migration migration = helpers.migration();
        Schema schema = helpers.schema();
        this.helpers = helpers;
        this.table = table;
        this.root = tree.get(0);
        this.translation = new Translation(helpers);
        this.routed = migration.columns(root).stream()
                .anyMatch(column -> !column.translated().isEmpty()
                        && migration
                                .partitionColumns(root)
                                .contains(column.tableColumn().name()));
        hidden.add(new CopyColumn(SOURCE, "tid", false, null, "t.ctid"));
        if (routed) {
            hidden.add(new CopyColumn(SOURCE_TABLE, "oid", false, null, "t.tableoid"));
        }
        Optional<PublicIdChange> publicId = migration.publicId(root);
        List<CopyColumn> added = new ArrayList<>();
        for (Column column : schema.columns(table)) {
            TableColumn origin = schema.origin(table, column.name());
            Optional<ColumnChange> change = migration.columns(origin.table()).stream()
                    .filter(each -> each.tableColumn().equals(origin))
                    .findFirst();
            change.ifPresent(found -> changes.put(helpers.name(origin), found));
            change.filter(translation::outlivesParents).ifPresent(found -> hidden.add(translation.held(found)));
            if (helpers.online()) {
                change.ifPresent(found -> added.add(new CopyColumn(
                        helpers.name(origin),
                        HelperObjects.addedType(found),
                        found.isKey(),
                        null,
                        translation.value(found))));
                change = Optional.empty();
            }
            if (newKeys()
                            .flatMap(KeyChange::restored)
                            .map(OldKeys::legacy)
                            .filter(origin::equals)
                            .isPresent()
                    && migration.drops(table, column.name())) {
                // It stays, empty, until the swap has put back the table's grants and comments.
                fields.add(new CopyColumn(
                        column.name(), column.type() + column.collation(), false, column, EMPTY + column.type()));
                continue;
            }
            Optional<PublicIdChange> completed = publicId.filter(id -> id.name().equals(column.name()));
            String own = "t." + column.sql();
            fields.add(new CopyColumn(
                    column.name(),
                    change.map(ColumnChange::type).orElse(column.type()) + column.collation(),
                    column.notNull() || completed.isPresent(),
                    column,
                    column.generated()
                            ? ""
                            : change.map(translation::value)
                                    .or(() -> completed.map(id -> "coalesce(" + own + ", " + id.value("t.") + ")"))
                                    .orElse(own)));
        }
        fields.addAll(added);
        newKeys()
                .filter(key -> key.restored().isPresent())
                .ifPresent(key -> hidden.add(new CopyColumn(
                        OLD_KEY, key.oldType(), false, null, "t." + key.key().sql())));
        migration
                .key(root)
                .filter(key -> !key.becomesPublicId() && !helpers.online())
                .ifPresent(key -> key.legacyColumn()
                        .ifPresent(name -> fields.add(new CopyColumn(
                                name,
                                key.key().column().baseType(),
                                false,
                                null,
                                "t." + key.key().sql()))));
        publicId.filter(id -> id.existing() == null)
                .ifPresent(id -> fields.add(new CopyColumn(id.name(), "uuid", true, null, id.value("t."))));
    }

    static String name(Table table, RunState state) {
        return "firnid_copy_" + table.oid() + "_" + state.nameSuffix();
    }

    String name() {
        return name(table, helpers.state());
    }

    String sql() {
        return sql(table);
    }

    /** The same for the copy of another table of its tree. */
    String sql(Table other) {
        return identifier(schemaOf(other)) + "." + name(other, helpers.state());
    }

    private String schemaOf(Table other) {
        return helpers.hasPrivateSchema() ? helpers.state().copySchema() : other.schema();
    }

    /** The copy as it is in the database. */
    Optional<Table> existing() {
        return helpers.schema().exactly(schemaOf(table), name());
    }

    /** Row security without a policy keeps out the roles that may read all tables, or that get a grant on all in a schema. */
    static boolean needsRowSecurity(HelperObjects helpers, Table table) {
        return !helpers.hasPrivateSchema() || helpers.schema().facts(table).rowSecurity();
    }

    /** The column that holds the key which a row has in the table. */
    String oldKey(KeyChange key) {
        return helpers.online()
                ? key.key().sql()
                : identifier(key.legacyColumn().orElse(OLD_KEY));
    }

    String alter(String clause) {
        return "ALTER TABLE " + sql() + " " + clause;
    }

    /** The name of its row in the run's state. */
    String entry() {
        return String.valueOf(table.oid());
    }

    boolean storesRows() {
        return !table.isPartitioned();
    }

    boolean isLarge() {
        return helpers.schema().isLarge(table);
    }

    /** Whether a row's copy may lie in another partition than the row. */
    boolean isRouted() {
        return routed;
    }

    /** The key that gets new values in this table. */
    Optional<KeyChange> newKeys() {
        return helpers.migration().key(root).filter(key -> !key.keepsKeys());
    }

    /** {@code FROM} and {@code WHERE} for the copies {@code c} of this table's rows. */
    String copied(String condition) {
        return "FROM " + (routed ? target() : "ONLY " + sql()) + " c WHERE "
                + (routed ? "c." + SOURCE_TABLE + " = " + table.oid() + " AND " : "") + condition;
    }

    /** {@code FROM} and {@code WHERE} for the rows {@code t} of the table itself. */
    String rows(String condition) {
        return "FROM ONLY " + table.sql() + " t"
                + schemaOrder().stream().map(translation::joins).collect(joining()) + " WHERE " + condition;
    }

    /** SQL that is true of a row {@code t} which cannot be copied yet, or at all, since one of its keys has no new one. */
    Optional<String> blocked() {
        return schemaOrder().stream()
                .flatMap(column -> translation.blocked(column).stream())
                .reduce((first, second) -> first + " OR " + second)
                .map(any -> "(" + any + ") IS TRUE");
    }

    /** The statement that copies the rows which meet a condition. */
    String insert(String condition) {
        List<CopyColumn> written = concat(fields, hidden).stream()
                .filter(field -> !field.value().isEmpty())
                .toList();
        return "INSERT INTO " + target() + " (" + join(written, CopyColumn::sql) + ")\nSELECT "
                + join(written, CopyColumn::value)
                + "\n"
                + rows(condition
                        + blocked().map(blocked -> " AND NOT (" + blocked + ")").orElse(""));
    }

    /** A query of the places in a window at which the copy differs from the table, byte for byte. */
    String differences() {
        List<CopyColumn> compared = fields.stream()
                .filter(field -> !field.value().isEmpty() && !field.value().contains(PublicIdChange.RANDOM))
                .toList();
        return Template.of("""
                SELECT coalesce(wanted.place, found.place)
                FROM (SELECT t.ctid, ROW(<values>) <rows>) wanted(place, image)
                FULL JOIN (SELECT c.<source>, ROW(<columns>) <copied>) found(place, image) ON wanted.place = found.place
                WHERE (wanted.image *= found.image) IS NOT TRUE""")
                        .with(
                                "values",
                                join(
                                        compared,
                                        field -> changes.containsKey(field.name())
                                                ? "(" + field.value() + ")::"
                                                        + requireNonNull(changes.get(field.name()))
                                                                .baseType()
                                                : plain(field, field.value())))
                        .with(
                                "rows",
                                rows(PlanStep.Scan.within("t.ctid")
                                        + blocked()
                                                .map(blocked -> " AND NOT (" + blocked + ")")
                                                .orElse("")))
                        .with("source", SOURCE)
                        .with(
                                "columns",
                                join(
                                        compared,
                                        field -> changes.containsKey(field.name())
                                                ? "c." + field.sql() + "::"
                                                        + requireNonNull(changes.get(field.name()))
                                                                .baseType()
                                                : plain(field, "c." + field.sql())))
                        .with("copied", copied(PlanStep.Scan.within("c." + SOURCE)))
                        .fill()
                + blocked()
                        .map(blocked ->
                                "\nUNION ALL SELECT t.ctid " + rows(PlanStep.Scan.within("t.ctid") + " AND " + blocked))
                        .orElse("");
    }

    /** A legacy key has lost its key's domain. */
    private static String plain(CopyColumn field, String value) {
        return field.original() == null ? value + "::" + field.type() : value;
    }

    List<ColumnChange> schemaOrder() {
        return fields.stream()
                .flatMap(field -> Stream.ofNullable(changes.get(field.name())))
                .toList();
    }

    private String target() {
        return routed ? sql(root) : sql();
    }
}
