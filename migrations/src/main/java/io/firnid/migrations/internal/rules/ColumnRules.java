package io.firnid.migrations.internal.rules;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.ColumnDefaults;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import java.util.HashSet;
import java.util.Set;

/** What forbids giving a column another type or other values. */
final class ColumnRules {
    private ColumnRules() {}

    static void check(Migration migration, Findings findings) {
        Schema schema = migration.schema();
        for (ColumnChange change : migration.columns()) {
            TableColumn origin = change.tableColumn();
            Column column = origin.column();
            if (column.domain() && change.isRetyped()) {
                findings.add(
                        Code.NARROW_DOMAIN,
                        origin,
                        origin + " is of the domain " + column.type()
                                + ", which cannot hold the new keys and whose rules would be lost.",
                        "Change the column to " + column.baseType() + ", or to a domain over " + change.type()
                                + ", first.");
            }
            if (!change.translated().isEmpty()
                    && !change.isKey()
                    && migration.way() != Way.ONLINE
                    && schema.family(origin).stream()
                            .anyMatch(tableColumn -> tableColumn.column().hasDefault()
                                    && !ColumnDefaults.isPlain(tableColumn.column()))) {
                findings.add(Code.REFERENCE_DEFAULT
                        .of(
                                origin,
                                origin + " has a default that Firnid cannot translate.",
                                change.keepsTypeClass()
                                        ? "It is left as it is: check that it still gives a key of its parent."
                                        : "It is dropped: give it a new one afterwards.")
                        .blockingIf(migration.hasRows()));
            }
            Set<Table> family = new HashSet<>(schema.family(origin.table()));
            for (TableColumn tableColumn : schema.family(origin)) {
                if (tableColumn.table().partitionColumns().contains(tableColumn.name())) {
                    partitionKey(migration, change, tableColumn, findings);
                }
                if (tableColumn.column().generated()) {
                    findings.add(
                            Code.GENERATED_COLUMN,
                            tableColumn,
                            tableColumn + " is a generated column.",
                            "Make it a plain one first (DROP EXPRESSION).");
                }
                tableColumn.table().parents().stream()
                        .map(schema::table)
                        .filter(parent -> !family.contains(parent)
                                && schema.column(parent, column.name()).isPresent())
                        .forEach(parent -> findings.add(
                                Code.UNSUPPORTED_REFERENCE,
                                tableColumn,
                                tableColumn + " is also inherited from " + parent + ".",
                                "End that inheritance first."));
            }
        }
    }

    /** A copy can be partitioned by the new column. Only a hash sorts new values as well as the old ones. */
    private static void partitionKey(Migration migration, ColumnChange change, TableColumn column, Findings findings) {
        if (!change.translated().isEmpty()
                && !migration.schema().storage(column.table()).clauses().startsWith(" PARTITION BY HASH")) {
            findings.add(
                    Code.PARTITION_KEY,
                    column,
                    column + " is a partition key, and the bounds of the partitions name its old values.",
                    "Copy the rows to a table that is partitioned by something else first.");
        } else if (migration.way() != Way.PREPARED) {
            findings.add(
                    Code.PARTITION_KEY,
                    column,
                    column + " is a partition key, which PostgreSQL cannot retype.",
                    migration.reverts() ? "Use `firnid prepare --revert`." : "Use `firnid prepare`.");
        }
    }
}
