package io.firnid.migrations.internal.model;

import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.PolymorphicColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the tables and columns that the user named. Each that is not there is a finding. */
public record NameLookup(Schema schema, Findings findings) {
    public Optional<Table> table(String name) {
        Optional<Table> table = schema.find(name);
        if (table.isEmpty()) {
            return findings.refuse(
                    Code.UNKNOWN_NAME,
                    name,
                    "There is no table " + name + " in the search path ("
                            + String.join(", ", schema.server().searchPath()) + ").",
                    "Check the spelling, or name it as schema.table.");
        }
        return table.get().isTable()
                ? table
                : findings.refuse(
                        Code.UNKNOWN_NAME,
                        name,
                        table.get() + " is not a table.",
                        "Name the table that holds its rows.");
    }

    /** The requests by their tables, in order. */
    public Map<Table, TableRequest> tables(List<TableRequest> requests) {
        Map<Table, TableRequest> named = new LinkedHashMap<>();
        for (TableRequest request : requests) {
            table(request.table())
                    .filter(table -> named.putIfAbsent(table, request) != null)
                    .ifPresent(table ->
                            findings.add(Code.INVALID_OPTION, table, table + " is named twice.", "Name it once."));
        }
        return named;
    }

    public Optional<TableColumn> column(Table table, String name) {
        return schema.findColumn(table, name)
                .or(() -> findings.refuse(
                        Code.UNKNOWN_NAME,
                        table + "." + name,
                        table + " has no column " + name + ".",
                        "Its columns are: " + join(schema.columns(table), Column::name) + "."));
    }

    /** The column where it can be altered. */
    public Optional<TableColumn> column(ColumnName name) {
        return table(name.table())
                .flatMap(table -> column(table, name.column()))
                .map(tableColumn -> schema.origin(tableColumn.table(), tableColumn.name()));
    }

    /** The references that a request declares. */
    public List<Reference> declared(TableRequest request) {
        List<Reference> declared = new ArrayList<>();
        request.audits()
                .forEach(name -> audited(request, name).map(NameLookup::audit).ifPresent(declared::add));
        request.references().forEach(name -> column(name).map(NameLookup::plain).ifPresent(declared::add));
        for (PolymorphicColumn named : request.polymorphic()) {
            column(named.column())
                    .flatMap(tableColumn -> column(tableColumn.table(), named.typeColumn())
                            .map(type -> new Reference.Polymorphic(tableColumn, type.column(), named.value())))
                    .ifPresent(declared::add);
        }
        return declared;
    }

    /** The column that an audit table has for a table's key, or the one that is named with it. */
    Optional<TableColumn> audited(TableRequest request, String name) {
        Optional<ColumnName> column = ColumnName.tryParse(name)
                .filter(parts -> schema.find(name).isEmpty()
                        && schema.find(parts.table()).isPresent());
        if (column.isPresent()) {
            return column(column.get());
        }
        return table(name)
                .flatMap(audit -> schema.find(request.table())
                        .flatMap(this::ownKey)
                        .flatMap(key -> column(audit, key.name()))
                        .map(found -> schema.origin(audit, found.name())))
                .flatMap(found -> found.identifiesItsRows()
                        ? findings.refuse(
                                Code.INVALID_OPTION,
                                found,
                                found + " is that table's own key, so it is not taken for a reference to "
                                        + request.table() + ".",
                                "Instead of the audit table, name the column that holds the keys, as " + name
                                        + ".column.")
                        : Optional.of(found));
    }

    /** The one column that tells a table's rows apart, of whatever type. */
    Optional<TableColumn> ownKey(Table table) {
        return table.primaryKey().size() == 1
                ? schema.column(table, table.primaryKey().get(0))
                : key(table);
    }

    static Reference audit(TableColumn tableColumn) {
        return tableColumn.column().isArray()
                ? plain(tableColumn)
                : new Reference.Single(tableColumn, true, true, List.of());
    }

    public static Reference plain(TableColumn tableColumn) {
        return tableColumn.column().isArray()
                ? new Reference.Array(tableColumn)
                : new Reference.Single(tableColumn, true);
    }

    /** The table's key, if it is one that can be replaced. A partitioned table's also holds its partition columns. */
    public Optional<TableColumn> key(Table table) {
        if (!isPlain(table)) {
            return Optional.empty();
        }
        List<String> key = new ArrayList<>(table.primaryKey());
        if (key.isEmpty()) {
            return findings.refuse(
                    Code.UNSUPPORTED_KEY, table, table + " has no primary key.", "Add one, or choose public-id-only.");
        }
        if (key.size() > 1) {
            key.removeAll(Migration.partitionColumns(schema, table));
        }
        if (key.size() != 1) {
            return findings.refuse(
                    Code.UNSUPPORTED_KEY,
                    table,
                    table + " has a composite primary key (" + String.join(", ", table.primaryKey()) + ").",
                    "Migrate the tables that it refers to, or give it a key of one integer column.");
        }
        TableColumn tableColumn = schema.column(table, key.get(0)).orElseThrow();
        if (!tableColumn.column().isInteger() && !tableColumn.column().isUuid()) {
            return findings.refuse(
                    Code.UNSUPPORTED_KEY,
                    tableColumn,
                    tableColumn + " is a key of type " + tableColumn.column().type()
                            + ", not smallint, integer, bigint or uuid.",
                    "Change it to bigint if it holds whole numbers, or choose public-id-only.");
        }
        if (table.partition() || schema.usesInheritance(table)) {
            return findings.refuse(
                    Code.UNSUPPORTED_KEY,
                    tableColumn,
                    tableColumn
                            + " is shared with other tables by inheritance or partitioning, so it is not unique among them.",
                    table.partition()
                            ? "Name the partitioned table, or detach this one first."
                            : "End that inheritance first.");
        }
        return Optional.of(tableColumn);
    }

    /** Refuses a table whose rows an extension keeps elsewhere. */
    public boolean isPlain(Table table) {
        String kind = schema.details().managed().get(table.oid());
        if (kind != null) {
            findings.add(
                    Code.UNSUPPORTED_TABLE,
                    table,
                    table + " is " + kind + ", whose rows Firnid cannot reach.",
                    "Copy its rows to a plain table first.");
        }
        return kind == null;
    }
}
