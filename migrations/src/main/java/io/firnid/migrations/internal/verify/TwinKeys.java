package io.firnid.migrations.internal.verify;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.model.KeySources;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.KeyRecord;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds rows of different tables that had distinct keys from one sequence, and were given the same new key. */
final class TwinKeys {
    private record KeyOverlap(List<Integer> tables, long keys) {}

    private TwinKeys() {}

    static List<RuleFinding> find(Database database, Schema schema, Set<Table> tables) throws SQLException {
        KeySources sources = new KeySources(schema);
        List<RuleFinding> findings = new ArrayList<>();
        Set<Table> seen = new HashSet<>();
        for (Table table : tables) {
            List<KeyRecord> group = seen.contains(table)
                    ? List.of()
                    : Stream.concat(
                                    Stream.of(table),
                                    sources.siblings(table).stream().map(TableColumn::table))
                            .flatMap(member -> KeyRecord.of(schema, member).stream())
                            .filter(record ->
                                    !record.keptKeys() && record.key().column().isInteger())
                            .sorted(Comparator.comparing(
                                    record -> record.table().label()))
                            .toList();
            group.forEach(record -> seen.add(record.table()));
            for (KeyOverlap overlap : group.size() < 2 ? List.<KeyOverlap>of() : overlaps(database, group)) {
                KeyRecord first = group.get(overlap.tables().get(0));
                KeyRecord second = group.get(overlap.tables().get(1));
                if ((tables.contains(first.table()) || tables.contains(second.table()))
                        && (sources.isKnown(table) || wereDistinct(database, schema, first, second))) {
                    findings.add(
                            Code.TWIN_KEYS.of(
                                    first.table() + "," + second.table(),
                                    first.table() + " and " + second.table() + " had no key in common, and now have "
                                            + overlap.keys() + ".",
                                    "If they form one hierarchy, or one column refers to both, revert one of them and migrate it again. Otherwise accept twin-keys."));
                }
            }
        }
        return findings;
    }

    private static List<KeyOverlap> overlaps(Database database, List<KeyRecord> group) throws SQLException {
        return database.list(
                Template.of("""
                        WITH keys(key, source) AS (<keys>)
                        SELECT a.source, b.source, count(*) FROM keys a JOIN keys b ON a.key = b.key AND a.source < b.source GROUP BY 1, 2 ORDER BY 1, 2""")
                        .with(
                                "keys",
                                IntStream.range(0, group.size())
                                        .mapToObj(i ->
                                                "SELECT " + group.get(i).key().sql() + ", " + i + " FROM "
                                                        + group.get(i).table().sql())
                                        .collect(joining("\nUNION ALL ")))
                        .fill(),
                row -> new KeyOverlap(List.of(row.getInt(1), row.getInt(2)), row.getLong(3)));
    }

    /** Where the catalog shows no sequence, only the old keys tell whether two tables shared one. */
    private static boolean wereDistinct(Database database, Schema schema, KeyRecord first, KeyRecord second)
            throws SQLException {
        Optional<TableColumn> one = first.legacyColumn(schema);
        Optional<TableColumn> other = second.legacyColumn(schema);
        return one.isEmpty()
                || other.isEmpty()
                || !database.holds(
                        Template.of("SELECT EXISTS (SELECT FROM <first> a JOIN <second> b ON a.<one> = b.<other>)")
                                .with("first", first.table().sql())
                                .with("second", second.table().sql())
                                .with("one", one.get().sql())
                                .with("other", other.get().sql())
                                .fill());
    }
}
