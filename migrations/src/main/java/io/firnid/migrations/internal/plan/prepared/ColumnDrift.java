package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.toMap;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Does to the copies what has been done to a table's columns without a rewrite. Columns are known by their numbers. */
record ColumnDrift(Schema schema, CopyTree tree, Function<TableCopy, StoredFields> recorded) {
    /** Adds the statements, and returns false if the rows must be copied again instead. */
    boolean follow(Set<TableCopy> kept, List<String> sql) {
        TableCopy root = tree.root();
        Map<Integer, String> was = names(root);
        Map<String, String> renamed = new HashMap<>();
        List<String> later = new ArrayList<>();
        for (TableCopy.CopyColumn field : root.fields) {
            Column column = field.original();
            if (column == null) {
                continue;
            }
            String name = was.remove(column.number());
            if (name == null) {
                Optional<String> value = valueInOldRows(kept, column);
                // A column that the migration adds must stand last.
                if (value.isEmpty() || root.fields.stream().anyMatch(other -> other.original() == null)) {
                    return false;
                }
                later.add(root.alter("ADD COLUMN " + field.sql() + " " + field.type() + " DEFAULT " + value.get()));
                later.add(root.alter("ALTER COLUMN " + field.sql() + " DROP DEFAULT"));
                continue;
            }
            renamed.put(name, field.name());
            if (!name.equals(field.name())) {
                sql.add(root.alter("RENAME COLUMN " + identifier(name) + " TO firnid_renamed_" + column.number()));
                later.add(0, root.alter("RENAME COLUMN firnid_renamed_" + column.number() + " TO " + field.sql()));
            }
            if (!recorded.apply(root).text("type." + column.number()).equals(field.type())) {
                later.add(root.alter("ALTER COLUMN " + field.sql() + " TYPE " + field.type()));
            }
        }
        was.values().forEach(dropped -> sql.add(root.alter("DROP COLUMN " + identifier(dropped) + " CASCADE")));
        sql.addAll(later);
        // A partition may have been altered by itself, while it was detached.
        return kept.stream().allMatch(copy -> {
            Map<Integer, String> now = schema.columns(copy.table).stream().collect(toMap(Column::number, Column::name));
            return names(copy).entrySet().stream()
                    .allMatch(old -> Objects.equals(renamed.get(old.getValue()), now.get(old.getKey())));
        });
    }

    /** SQL for the value that a new column has in the rows which were there before it. */
    private Optional<String> valueInOldRows(Set<TableCopy> kept, Column added) {
        List<Optional<String>> values = kept.stream()
                .filter(TableCopy::storesRows)
                .map(copy -> schema.column(copy.table, added.name())
                        .flatMap(own -> schema.storage(copy.table).missingValue(own.column())))
                .distinct()
                .toList();
        if (values.size() != 1 || added.domain() || (values.get(0).isPresent() && added.isArray())) {
            return Optional.empty();
        }
        return Optional.of(values.get(0)
                .map(array -> "(" + literal(array) + "::" + added.type() + "[])[1]")
                .orElse("NULL"));
    }

    private Map<Integer, String> names(TableCopy copy) {
        return recorded.apply(copy).values().entrySet().stream()
                .filter(field -> field.getKey().startsWith("name."))
                .collect(toMap(
                        field -> Integer.valueOf(field.getKey().substring("name.".length())), Map.Entry::getValue));
    }
}
