package io.firnid.migrations.internal.survey;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;

/** Looks sampled values up among a table's keys, through their index. */
final class KeyLookup {
    /** No page holds more rows. */
    private static final int MAX_ROWS_PER_PAGE = 300;

    /**
     * What is known of an integer key without reading its rows.
     *
     * @param highestIssued the highest key that was ever given, as far as that is known
     * @param maxRows a bound on the number of keys
     */
    record KeyRange(long lowest, long highest, long highestIssued, double maxRows) {}

    private final Sampler sampler;
    private final Database database;
    private final Map<TableColumn, Optional<KeyRange>> ranges = new HashMap<>();
    private final Map<String, Long> lastValue = new HashMap<>();

    KeyLookup(Sampler sampler, Database database) {
        this.sampler = sampler;
        this.database = database;
    }

    /** Empty if the table cannot be read. */
    Optional<KeyRange> range(TableColumn key) throws SQLException {
        Optional<KeyRange> range = ranges.get(key);
        if (range == null) {
            String sequence = key.column().sequence();
            range = sampler.attempt(10, () -> {
                long pages = sampler.pages(key.table());
                return pages == 0
                        ? new KeyRange(0, 0, 0, 0)
                        : database.list(
                                        Template.of(
                                                        "SELECT min(<key>), max(<key>), CASE WHEN has_sequence_privilege(<sequence>, 'SELECT, USAGE') AND NOT pg_is_in_recovery() THEN pg_sequence_last_value(<sequence>) END FROM <table>")
                                                .with("key", key.sql())
                                                .with(
                                                        "sequence",
                                                        (sequence == null ? "NULL" : literal(sequence)) + "::regclass")
                                                .with("table", key.table().sql())
                                                .fill(),
                                        row -> new KeyRange(
                                                row.getLong(1),
                                                row.getLong(2),
                                                Math.max(row.getLong(2), row.getLong(3)),
                                                Math.min(
                                                        (double) pages * MAX_ROWS_PER_PAGE,
                                                        (double) row.getLong(2) - (double) row.getLong(1) + 1)))
                                .get(0);
            });
            ranges.put(key, range);
        }
        return range;
    }

    /** The last number that a sequence has given; the highest of all if it cannot be read. */
    long lastValue(String sequence) throws SQLException {
        Long last = lastValue.get(sequence);
        if (last == null) {
            last = sampler.attempt(
                            10, () -> database.number("SELECT last_value - (NOT is_called)::int FROM " + sequence))
                    .orElse(Long.MAX_VALUE);
            lastValue.put(sequence, last);
        }
        return last;
    }

    /** Those of the values that the column holds; empty if the table cannot be read. */
    Optional<Set<Object>> existing(TableColumn key, SampledValues values, NavigableSet<Long> numbers)
            throws SQLException {
        Collection<?> candidates = values.uuids;
        if (!key.column().isUuid()) {
            Optional<KeyRange> range = range(key);
            if (range.isEmpty()) {
                return Optional.empty();
            }
            candidates = numbers.stream()
                    .filter(number -> number >= range.get().lowest()
                            && number <= range.get().highest())
                    .toList();
        }
        String array = "{" + join(candidates, String::valueOf) + "}";
        return candidates.isEmpty()
                ? Optional.of(Set.of())
                : sampler.attempt(
                        10,
                        () -> new HashSet<>(database.<Object>list(
                                Template.of("SELECT <key> FROM <table> WHERE <key> = ANY (<values>::<type>[])")
                                        .with("key", key.sql())
                                        .with("table", key.table().sql())
                                        .with("values", literal(array))
                                        .with("type", Orphans.typeOf(key))
                                        .fill(),
                                row -> key.column().isUuid() ? row.getString(1) : (Object) row.getLong(1))));
    }
}
