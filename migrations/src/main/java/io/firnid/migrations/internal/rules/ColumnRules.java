package io.firnid.migrations.internal.rules;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.ColumnDefaults;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Place;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import java.util.HashSet;
import java.util.Set;

/** What forbids giving a column another type or other values. */
final class ColumnRules {
    private ColumnRules() {}

    static void check(Migration migration, Findings findings) {
        Schema schema = migration.schema();
        for (ColumnChange change : migration.columns()) {
            Place origin = change.place();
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
                            .anyMatch(
                                    place -> place.column().hasDefault() && !ColumnDefaults.isPlain(place.column()))) {
                findings.add(
                        Code.REFERENCE_DEFAULT,
                        origin,
                        origin + " has a default that Firnid cannot translate.",
                        change.keepsTypeClass()
                                ? "It is left as it is: check that it still gives a key of its parent."
                                : "It is dropped: give it a new one afterwards.");
            }
            Set<Table> family = new HashSet<>(schema.family(origin.table()));
            for (Place place : schema.family(origin)) {
                if (place.table().partitionColumns().contains(place.name())) {
                    findings.add(
                            Code.PARTITION_KEY,
                            place,
                            place
                                    + " is a partition key, which PostgreSQL cannot retype, and whose new values would belong in other partitions.",
                            "Copy the rows to a table that is partitioned by something else first.");
                }
                if (place.column().generated()) {
                    findings.add(
                            Code.GENERATED_COLUMN,
                            place,
                            place + " is a generated column.",
                            "Make it a plain one first (DROP EXPRESSION).");
                }
                place.table().parents().stream()
                        .map(schema::table)
                        .filter(parent -> !family.contains(parent)
                                && schema.column(parent, column.name()).isPresent())
                        .forEach(parent -> findings.add(
                                Code.UNSUPPORTED_REFERENCE,
                                place,
                                place + " is also inherited from " + parent + ".",
                                "End that inheritance first."));
            }
        }
    }
}
