package io.firnid.migrations.internal.scope;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.Dependents;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.report.InspectedTable;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Candidate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the tables that could be migrated. */
public final class Survey {
    private static final String TABLES = """
            SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p' AND cardinality(k.conkey) = 1
            WHERE NOT c.relispartition AND c.relname <> 'flyway_schema_history' AND\s""" + Catalog.USER_SCHEMA + " ORDER BY n.nspname, c.relname";

    /** Names of time columns, from the most likely to hold a row's creation to the least. */
    private static final List<Pattern> TIME_NAMES = Stream.of(
                    "^(date_?)?(creat|insert)",
                    "creat|insert|added|register|joined|placed|hire|sign",
                    "^(?!.*(updat|modif|chang|last|birth|expir|delet|return|due|end|until))",
                    "updat|modif|chang")
            .map(pattern -> Pattern.compile(pattern, Pattern.CASE_INSENSITIVE))
            .toList();

    private Survey() {}

    public static List<Candidate> candidates(Catalog catalog) throws SQLException {
        List<Candidate> candidates = new ArrayList<>();
        for (long oid : catalog.database().list(TABLES, row -> row.getLong(1))) {
            Table table = catalog.table(oid);
            if (table.primaryKey().get(0).isInteger()) {
                candidates.add(
                        candidate(catalog, new Place(table, table.primaryKey().get(0))));
            }
        }
        return candidates;
    }

    private static Candidate candidate(Catalog catalog, Place key) throws SQLException {
        Table table = key.table();
        Findings findings = new Findings();
        boolean migrated = KeyRecord.of(catalog, table).isPresent() || Recorded.follows(catalog, table);
        List<Place> places = new ArrayList<>(List.of(key));
        if (!migrated
                && !Recorded.lost(catalog, findings, table)
                && Obstacles.key(table, findings).isPresent()) {
            new References(catalog, findings).to(key, List.of()).forEach(reference -> places.add(reference.place()));
            for (Place place : places) {
                Obstacles.ofTable(catalog, place.table(), findings);
                Obstacles.ofColumn(catalog, place, findings);
            }
            Dependents.of(catalog, places).problems().forEach(findings::problem);
        }
        Database database = catalog.database();
        long highest = catalog.seesAllRows(table)
                ? database.number("SELECT max(" + key.column().sql() + ") FROM " + table.sql())
                : 0;
        long drawn = migrated || key.column().sequence() == null
                ? 0
                : database.number(
                        "SELECT CASE WHEN has_sequence_privilege(s, 'SELECT, USAGE') THEN pg_sequence_last_value(s) END"
                                + " FROM (SELECT oid FROM pg_class WHERE relkind = 'S' AND oid::regclass::text = ?) found(s)",
                        key.column().sequence());
        long limit = places.stream()
                .mapToLong(place ->
                        Column.INTEGER_TYPES.getOrDefault(place.column().baseType(), Long.MAX_VALUE))
                .min()
                .orElseThrow();
        Optional<Column> time = TIME_NAMES.stream()
                .flatMap(name -> table.columns().stream()
                        .filter(column ->
                                holdsTime(column) && name.matcher(column.name()).find()))
                .findFirst();
        return new InspectedTable(
                table.label(),
                catalog.rows(table),
                key.column().name(),
                key.column().type(),
                highest,
                Math.min(1, Math.max(0, Math.max(highest, drawn) / (double) limit)),
                time.map(Column::name),
                time.map(Column::baseType),
                migrated,
                findings.problems());
    }

    private static boolean holdsTime(Column column) {
        return column.baseType().startsWith("timestamp")
                || column.baseType().equals("date")
                || (RowTimes.isNumber(column.baseType())
                        && column.name().matches("(?i)(creat|insert)(ed|ion|e)?_?(at|on|time|ts|ms|millis|epoch)?"));
    }
}
