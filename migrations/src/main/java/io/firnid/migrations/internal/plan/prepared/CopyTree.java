package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.OnMissingKey;
import io.firnid.migrations.internal.plan.live.Phases;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableStorage;
import io.firnid.migrations.internal.sql.Definitions;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The copies of a table with its partitions or heirs, which are tied to each other as the tables are. It compares them with
 * what they were made for, and keeps each that can be made right without copying its rows again.
 */
final class CopyTree {
    final List<TableCopy> copies;

    private final HelperObjects helpers;
    private final Schema schema;
    private final RunState state;
    private final Set<TableCopy> kept = new HashSet<>();
    private final List<String> alterations = new ArrayList<>();

    /** @param usable false if the log or a key map is new, so that no copy can be right */
    CopyTree(HelperObjects helpers, List<Table> tables, boolean usable) {
        this.helpers = helpers;
        this.schema = helpers.schema();
        this.state = helpers.state();
        this.copies = tables.stream()
                .map(table -> new TableCopy(helpers, tables, table))
                .toList();
        Set<Long> intact = new HashSet<>();
        for (TableCopy copy : copies) {
            if (usable && intact.containsAll(copy.table.parents()) && isIntact(copy)) {
                intact.add(copy.table.oid());
                kept.add(copy);
            }
        }
        // Rows that moved between partitions, and the columns of heirs, cannot be put right piece by piece.
        boolean whole = root().isRouted() || (copies.size() > 1 && !root().table.isPartitioned());
        boolean changed = kept.stream().anyMatch(this::hasOtherColumns);
        if ((whole
                        && (changed
                                || kept.size() < copies.size()
                                || root().existing()
                                                .map(schema::family)
                                                .orElse(List.of())
                                                .size()
                                        > copies.size()))
                || (changed && !new ColumnDrift(schema, this, copy -> entry(copy)).follow(kept, alterations))) {
            kept.clear();
            alterations.clear();
        }
    }

    TableCopy root() {
        return copies.get(0);
    }

    /** The copy as it is in the database, if it stays. */
    Optional<Table> kept(TableCopy copy) {
        return copy.existing().filter(table -> kept.contains(copy));
    }

    /** What the state says of a copy that stays. */
    StoredFields progress(TableCopy copy) {
        return kept.contains(copy) ? entry(copy) : StoredFields.NONE;
    }

    /** Gives the copies that stay the columns that their tables have now. */
    List<String> alter() {
        List<String> sql = new ArrayList<>(alterations);
        for (TableCopy copy : copies) {
            if (kept.contains(copy)
                    && (hasOtherColumns(copy)
                            || !columns(copy).entrySet().stream()
                                    .allMatch(field ->
                                            field.getValue().equals(entry(copy).text(field.getKey()))))) {
                sql.add(Template.of(
                                "UPDATE <state> SET details = (SELECT jsonb_object_agg(key, value) FROM jsonb_each(details) WHERE key !~ '[.]') || <columns> WHERE kind = <kind> AND name = <name>")
                        .with("state", state.sql())
                        .with("columns", SqlText.json(columns(copy)))
                        .with("kind", literal(RunState.COPY))
                        .with("name", literal(copy.entry()))
                        .fill());
            }
        }
        return sql;
    }

    /** Makes the copies that are missing, empty. */
    List<String> create() {
        List<String> sql = new ArrayList<>();
        if (helpers.hasPrivateSchema() && kept.isEmpty()) {
            sql.add(SqlText.dynamic("(SELECT "
                    + literal("CREATE SCHEMA " + state.copySchema()
                            + helpers.soleOwner()
                                    .map(owner -> " AUTHORIZATION " + owner)
                                    .orElse(""))
                    + " WHERE to_regnamespace(" + literal(state.copySchema()) + ") IS NULL)"));
        }
        for (TableCopy copy :
                copies.stream().filter(each -> !kept.contains(each)).toList()) {
            TableStorage storage = schema.storage(copy.table);
            List<String> parents = copy.table.parents().stream()
                    .map(schema::table)
                    .map(copy::sql)
                    .toList();
            boolean heir = !parents.isEmpty() && !copy.table.partition();
            sql.add("CREATE " + (storage.unlogged() ? "UNLOGGED " : "") + "TABLE " + copy.sql() + " (\n  "
                    + concat(copy.fields, copy.hidden).stream()
                            .filter(field -> !heir
                                    || field.original() == null
                                    || storage.localColumns().contains(field.name()))
                            .map(field -> definition(copy, field))
                            .collect(joining(",\n  "))
                    + ")" + (heir ? " INHERITS (" + String.join(", ", parents) + ")" : "") + storage.clauses()
                    + (storage.options().isEmpty() ? "" : " WITH (" + String.join(", ", storage.options()) + ")")
                    + (storage.tablespace() == null ? "" : " TABLESPACE " + identifier(storage.tablespace())));
            sql.addAll(Phases.ownTable(helpers, copy.sql()));
            // A publication of all tables needs the identity.
            sql.add(copy.alter("REPLICA IDENTITY FULL"));
            if (copy.table.partition()) {
                sql.addAll(attach(copy, parents.get(0), storage.bound()));
            }
            Map<String, Object> fields = StoredFields.of(copy.table, columns(copy));
            fields.putAll(Map.of("oid", copy.table.oid(), "shape", shape(copy)));
            sql.add(state.remove(RunState.COPY, copy.entry()));
            sql.add(state.putJson(
                    RunState.COPY,
                    copy.entry(),
                    SqlText.json(fields) + " || " + stamp("copy", literal(copy.sql()) + "::regclass")));
        }
        copies.stream()
                .filter(copy -> TableCopy.needsRowSecurity(helpers, copy.table)
                        && kept(copy)
                                .filter(table -> schema.facts(table).rowSecurity())
                                .isEmpty())
                .forEach(copy -> sql.add(copy.alter("ENABLE ROW LEVEL SECURITY")));
        return sql;
    }

    /** SQL for a JSON object that holds a table's stamp of its rows' places. */
    static String stamp(String field, String oid) {
        return "(SELECT jsonb_build_object('" + field + "', places) FROM (SELECT " + TableStorage.STAMPS
                + " FROM pg_class c WHERE c.oid = " + oid + ") stamps(places, columns))";
    }

    /** A partition needs its parent's checks. The default one may still hold rows that have since moved to it, and are in the log. */
    private List<String> attach(TableCopy copy, String parent, String bound) {
        List<String> sql = new ArrayList<>(List.of(SqlText.dynamic(Template.of(
                        "(SELECT <alter> || string_agg(format('ADD CONSTRAINT %I %s', conname, pg_get_constraintdef(oid)), ', ') FROM pg_constraint WHERE conrelid = <parent>::regclass AND contype = 'c')")
                .with("alter", literal(copy.alter("")))
                .with("parent", literal(parent))
                .fill())));
        copies.stream()
                .filter(other -> kept.contains(other)
                        && other.table.parents().equals(copy.table.parents())
                        && schema.storage(other.table).bound().equals("DEFAULT"))
                .flatMap(other -> copies.stream()
                        .filter(leaf -> leaf.storesRows()
                                && kept.contains(leaf)
                                && schema.family(other.table).contains(leaf.table)))
                .forEach(leaf -> sql.add("DELETE "
                        + leaf.copied("c." + TableCopy.SOURCE + " IN (SELECT old FROM " + new ChangeLog(helpers).sql()
                                + " WHERE rel = " + leaf.table.oid() + ")")));
        sql.add("ALTER TABLE " + parent + " ATTACH PARTITION " + copy.sql() + " " + bound);
        return sql;
    }

    private String definition(TableCopy copy, TableCopy.CopyColumn field) {
        Column original = field.original();
        String generated = original == null || !original.generated()
                ? ""
                : " GENERATED ALWAYS AS (" + helpers.restated(String.valueOf(original.defaultValue())) + ")"
                        + (schema.storage(copy.table).virtualColumns().contains(field.name()) ? " VIRTUAL" : " STORED");
        return field.sql() + " " + field.type() + generated
                + (field.notNull()
                        ? CopyConstraints.notNullName(schema, copy, field)
                                        .map(name -> " CONSTRAINT " + identifier(name))
                                        .orElse("")
                                + " NOT NULL"
                        : "");
    }

    private boolean isIntact(TableCopy copy) {
        StoredFields entry = entry(copy);
        return copy.existing()
                .filter(table -> entry.text("copy").equals(schema.storage(table).placesStamp())
                        && (!copy.storesRows()
                                || entry.find("places")
                                        .map(schema.storage(copy.table).placesStamp()::equals)
                                        .orElse(true))
                        && entry.text("shape").equals(shape(copy))
                        && entry.values().entrySet().stream()
                                .filter(field -> field.getKey().startsWith("name."))
                                .allMatch(field ->
                                        schema.column(table, field.getValue()).isPresent())
                        && copy.schemaOrder().stream()
                                .allMatch(column -> List.of(orphans(column), "")
                                        .contains(entry.text("orphans." + number(copy, column)))))
                .isPresent();
    }

    private boolean hasOtherColumns(TableCopy copy) {
        return !entry(copy).text("columns").equals(schema.storage(copy.table).columnsStamp());
    }

    /** All that a copy cannot change once it has rows. Whether orphans are kept is apart, since that may be chosen late. */
    private String shape(TableCopy copy) {
        TableStorage storage = schema.storage(copy.table);
        return Definitions.hash(String.join(
                "\n",
                concat(
                        List.of(
                                storage.clauses(),
                                storage.bound(),
                                String.valueOf(storage.tablespace()),
                                copy.table.parents().toString()),
                        concat(copy.fields, copy.hidden).stream()
                                .filter(field -> field.original() == null
                                        || field.value().startsWith(TableCopy.EMPTY))
                                .map(TableCopy.CopyColumn::name)
                                .toList(),
                        copy.fields.stream()
                                .flatMap(field -> Stream.ofNullable(field.original()))
                                .filter(Column::generated)
                                .map(column -> column.number() + " " + column.defaultValue())
                                .toList(),
                        copy.schemaOrder().stream()
                                .map(column -> number(copy, column) + " " + column.type() + " "
                                        + join(
                                                column.translated(),
                                                link -> link.key().table().oid() + " "
                                                        + link.reference().typeValue()))
                                .toList())));
    }

    private Map<String, String> columns(TableCopy copy) {
        Map<String, String> columns =
                new TreeMap<>(Map.of("columns", schema.storage(copy.table).columnsStamp()));
        for (TableCopy.CopyColumn field : copy.fields) {
            Optional.ofNullable(field.original())
                    .ifPresent(column -> columns.putAll(
                            Map.of("name." + column.number(), field.name(), "type." + column.number(), field.type())));
        }
        copy.schemaOrder().forEach(column -> columns.put("orphans." + number(copy, column), orphans(column)));
        return columns;
    }

    private static String orphans(ColumnChange column) {
        return column.translated().stream().allMatch(link -> link.orphans() == OnMissingKey.IMPOSSIBLE)
                ? ""
                : join(column.translated(), link -> link.orphans().name());
    }

    private int number(TableCopy copy, ColumnChange column) {
        return schema.column(copy.table, column.tableColumn().name())
                .orElseThrow()
                .column()
                .number();
    }

    private StoredFields entry(TableCopy copy) {
        return state.entry(RunState.COPY, copy.entry());
    }
}
