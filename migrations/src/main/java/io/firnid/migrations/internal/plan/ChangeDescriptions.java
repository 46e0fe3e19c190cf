package io.firnid.migrations.internal.plan;

import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What a migration does to each table, in words. */
public final class ChangeDescriptions {
    private ChangeDescriptions() {}

    /** The words for each table. {@code names} gives the column that takes over from one, online */
    public static Map<Table, List<String>> of(Migration migration, Function<TableColumn, String> names) {
        Map<Table, List<String>> changes = new LinkedHashMap<>();
        for (Table table : migration.tables()) {
            List<String> words = new ArrayList<>();
            migration
                    .key(table)
                    .filter(key -> key.keepsKeys() && key.timed().isPresent())
                    .ifPresent(key -> words.add("new rows get Snowflake keys, and old rows keep theirs"));
            migration.dropped().stream()
                    .filter(column -> column.table().equals(table))
                    .forEach(column -> words.add(column.name() + " is dropped"));
            migration
                    .columns(table)
                    .forEach(column -> words.add(
                            migration.way() == Way.ONLINE
                                    ? names.apply(column.tableColumn()) + " takes over from "
                                            + column.tableColumn().name()
                                    : column.tableColumn().name() + " " + of(migration, column)));
            migration
                    .publicId(table)
                    .ifPresent(publicId -> words.add(publicId.name()
                            + (publicId.existing() == null ? " is added" : " is completed") + " as the public ID"));
            migration.audits().stream()
                    .filter(audit -> audit.table().equals(table))
                    .forEach(audit -> words.add(audit.publicId() + " gets the public IDs of "
                            + audit.key().table()));
            changes.put(table, words.isEmpty() ? List.of("the limit of its sequence changes") : words);
        }
        return changes;
    }

    private static String of(Migration migration, ColumnChange column) {
        if (column.translated().isEmpty()) {
            return (migration.reverts() ? "is narrowed to " : "is widened to ") + column.type();
        }
        if (column.isKey()) {
            return column.links()
                    .get(0)
                    .key()
                    .legacyColumn()
                    .map(legacy -> "gets keys derived from time, and " + legacy + " keeps the old ones")
                    .orElse("gets its old keys back as " + column.type());
        }
        return "follows " + join(column.translated(), link -> link.key().table().label())
                + (column.keepsHistory() && column.isRetyped()
                        ? ", and stays " + column.tableColumn().column().type()
                                + " if it holds keys of rows deleted since"
                        : "");
    }
}
