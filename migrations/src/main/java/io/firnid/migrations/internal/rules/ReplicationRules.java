package io.firnid.migrations.internal.rules;

import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Publication;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What logical replication and change capture need. Neither a rewrite nor a rename sends anything to a slot. */
final class ReplicationRules {
    private ReplicationRules() {}

    static void check(Migration migration, Findings findings) {
        Schema schema = migration.schema();
        boolean online = migration.way() == Way.ONLINE;
        Map<Publication, List<Table>> stale = new LinkedHashMap<>();
        Map<Publication, List<Table>> altered = new LinkedHashMap<>();
        List<Table> rekeyed = new ArrayList<>();
        for (Table table : migration.tables()) {
            boolean newValues = migration.columns(table).stream()
                    .anyMatch(column -> !column.translated().isEmpty());
            if (newValues) {
                rekeyed.add(table);
            }
            for (Publication publication : migration.publications(table)) {
                (newValues || online ? stale : altered)
                        .computeIfAbsent(publication, absent -> new ArrayList<>())
                        .add(table);
                if (migration.way() == Way.PREPARED && newValues && publication.takesNewTables()) {
                    altered.computeIfAbsent(publication, absent -> new ArrayList<>())
                            .add(table);
                }
                schema.leaves(table)
                        .forEach(leaf -> identity(
                                migration,
                                leaf,
                                publication,
                                newValues,
                                migration.publicId(table).isPresent(),
                                findings));
            }
            if (schema.family(table).stream()
                            .anyMatch(member -> schema.facts(member).subscribed())
                    && (newValues
                            || online
                            || migration.key(table).flatMap(KeyChange::timed).isPresent())) {
                findings.add(
                        Code.UNSUPPORTED_TABLE,
                        table,
                        table + " is filled by a subscription, whose changes would still carry the old keys.",
                        "Migrate the publisher instead.");
            }
        }
        stale.forEach((publication, tables) -> findings.add(
                Code.REPLICATED_KEYS,
                publication.name(),
                names(tables) + " in the publication " + publication.name()
                        + (online
                                ? ", whose subscribers would stop at the new columns."
                                : ", whose subscribers would keep the old keys.")
                        + slots(schema.server().publishingSlots()),
                "Plan a new copy for each subscriber afterwards"
                        + (online ? ", or give them the new columns first" : "") + ", and accept this finding."));
        for (String slot :
                rekeyed.isEmpty() ? List.<String>of() : schema.server().slots()) {
            // Online the new keys are written by updates, which the slot does see.
            findings.add(Code.REPLICATED_KEYS
                    .of(
                            slot,
                            "The logical slot " + slot + " reads every table, and "
                                    + (online
                                            ? "its reader will meet new columns in "
                                            : "its reader will never learn the new keys of ")
                                    + join(rekeyed, Table::label) + ".",
                            "Plan a new snapshot for that reader afterwards"
                                    + (online ? "." : ", and accept this finding."))
                    .blockingIf(!online));
        }
        altered.forEach((publication, tables) -> findings.add(Code.SUBSCRIBERS_NOT_READY
                .of(
                        publication.name(),
                        names(tables) + " in the publication " + publication.name()
                                + ", whose subscribers would stop at a column or a table that they lack.",
                        "Run what --print-subscriber-sql prints on each of them, then say so with --subscribers-ready.")
                .blockingIf(!stale.containsKey(publication))));
    }

    /** An update is sent by its table's replica identity. */
    private static void identity(
            Migration migration,
            Table leaf,
            Publication publication,
            boolean newValues,
            boolean publicId,
            Findings findings) {
        String identity = migration.schema().facts(leaf).replicaIdentity();
        boolean updated = migration.way() == Way.ONLINE || (publicId && !newValues);
        if (updated
                && publication.sendsUpdates()
                && (identity.equals("n")
                        || (identity.equals("d") && leaf.primaryKey().isEmpty()))) {
            findings.add(
                    Code.UNSUPPORTED_TABLE,
                    leaf,
                    leaf
                            + " is published but has no replica identity, so PostgreSQL would refuse the updates that send its new columns.",
                    "Give it a primary key or a replica identity first.");
        }
    }

    private static String names(List<Table> tables) {
        return join(tables, Table::label) + (tables.size() == 1 ? " is" : " are");
    }

    private static String slots(List<String> slots) {
        return slots.isEmpty() ? "" : " The slots that may read it: " + String.join(", ", slots) + ".";
    }
}
