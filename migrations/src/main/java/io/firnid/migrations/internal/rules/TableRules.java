package io.firnid.migrations.internal.rules;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.ServerFacts;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableFacts;
import java.util.function.BiConsumer;

/** What forbids altering a table. */
final class TableRules {
    private TableRules() {}

    static void check(Migration migration, Findings findings) {
        migration.families().forEach(table -> alterable(migration, table, findings));
        lockTable(migration, findings);
    }

    static void alterable(Migration migration, Table table, Findings findings) {
        Schema schema = migration.schema();
        new NameLookup(schema, findings).isPlain(table);
        TableFacts facts = schema.facts(table);
        BiConsumer<String, String> unsupported =
                (what, remedy) -> findings.add(Code.UNSUPPORTED_TABLE, table, table + " " + what, remedy);
        if (!facts.owned()) {
            findings.add(
                    Code.PRIVILEGE,
                    table,
                    table + " belongs to the role " + facts.owner() + ".",
                    "Migrate as that role or as a member of it.");
        }
        boolean indexed = table.partition()
                || table.isPartitioned()
                || migration
                        .publicId(table)
                        .filter(publicId -> !publicId.indexed())
                        .isPresent()
                || migration.key(table).flatMap(KeyChange::legacyColumn).isPresent();
        if (indexed && migration.way() == Way.IN_PLACE) {
            requireCreate(schema, table, findings);
        }
        if (table.kind().equals("f")) {
            unsupported.accept(
                    "is a foreign table, whose rows live elsewhere.", "Detach it, and migrate those rows yourself.");
        }
        if (facts.typed()) {
            unsupported.accept("is a typed table.", "Free it first: ALTER TABLE " + table.sql() + " NOT OF.");
        }
        if (facts.extension() != null) {
            unsupported.accept(
                    "belongs to the extension " + facts.extension() + ".",
                    "Take it out with ALTER EXTENSION ... DROP TABLE, or leave it.");
        }
        for (String user : facts.rowTypeUsers()) {
            unsupported.accept(
                    "lends its row type to the column " + user + ", so PostgreSQL cannot change it.",
                    "Give that column a type of its own, or jsonb.");
        }
        for (Index index : schema.indexes(table)) {
            if (!index.valid() && !table.isPartitioned() && !isTwin(index)) {
                unsupported.accept(
                        "has the invalid index " + table.schema() + "." + index.name() + ", left by a failed build.",
                        "Drop it or REINDEX it.");
            }
        }
    }

    /**
     * The last transaction locks each old and new file, row type, constraint and trigger. The figures are those that pg_locks shows.
     * A server may find some more room in its spare memory, which is why the finding can be accepted.
     */
    private static void lockTable(Migration migration, Findings findings) {
        Schema schema = migration.schema();
        Dependents dependents = migration.dependents();
        long locks =
                5L * dependents.foreignKeys().size() + 4L * dependents.others().size();
        for (Table table : migration.families()) {
            boolean toasted = schema.columns(table).stream()
                    .anyMatch(column -> column.isText()
                            || column.isArray()
                            || column.baseType().matches("jsonb?|bytea|numeric|xml"));
            locks += (migration.way() == Way.IN_PLACE ? 6 : 10)
                    + 2L * schema.indexes(table).size()
                    + (toasted ? 5 : 0);
        }
        ServerFacts server = schema.server();
        if (locks > server.locksPerProcess() * server.processes()) {
            findings.add(
                    Code.LOCK_TABLE,
                    "max_locks_per_transaction",
                    "These tables change in one transaction, which takes about " + locks
                            + " locks. The server has room for " + server.locksPerProcess() * server.processes()
                            + ", so it would run out of shared memory.",
                    "Set max_locks_per_transaction to " + (locks * 5 / 4 / server.processes() + 1)
                            + " or more, and restart the server.");
        }
    }

    static void requireCreate(Schema schema, Table table, Findings findings) {
        if (!schema.facts(table).mayCreate()) {
            findings.add(
                    Code.PRIVILEGE,
                    table,
                    table + " needs new indexes, which this role may not create.",
                    "Grant it CREATE on the schema " + table.schema() + ".");
        }
    }

    /** A run's own build that was cut short is made again by the next run. */
    private static boolean isTwin(Index index) {
        return index.name().matches("(?s).*_(?:new|both|for_now|legacy|public_id|firnid)_[0-9a-f]{8}");
    }
}
