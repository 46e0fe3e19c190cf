package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Reads a bounded part of a table, whatever its size. Each read gives up soon, and leaves no lock behind. */
final class Sampler {
    static final String MEMBER_SEPARATOR = "\u001e";
    static final String VALUE_SEPARATOR = "\u001f";

    private static final Pattern DOCUMENT = Pattern.compile("jsonb?|(?:.*\\.)?hstore");
    private static final int ROWS = 300;
    private static final int PAGES = 32;
    private static final int MAX_GROUPS = 1000;
    private static final int ROWS_PER_ROUND = 20_000;

    /** Taking a document apart costs several times as much as reading its row. */
    private static final int MAX_DOCUMENTS = 1_000_000;

    /** How long all the searches for rare values may take together. The first sample of each table is always taken. */
    private static final Duration SEARCH_TIME_LIMIT = Duration.ofSeconds(30);

    private final Database database;
    private final Schema schema;
    private long searchedNanos;

    /**
     * What a search found: some values for each type or member.
     *
     * @param complete whether it came to an end, and was not cut short
     */
    record SearchResult(Map<String, List<String>> groups, boolean complete) {
        static final SearchResult NOTHING = new SearchResult(Map.of(), true);
    }

    Sampler(Database database, Schema schema) {
        this.database = database;
        this.schema = schema;
    }

    /** Rows from pages all over the table; empty if it cannot be read. */
    Optional<SampledRows> rows(Table table, List<Column> columns) throws SQLException {
        return attempt(10, () -> {
            long pages = pages(table);
            if (pages == 0) {
                return new SampledRows(List.of(), true);
            }
            List<Map<String, String>> rows = database.list(
                    Template.of(
                                    "SELECT <texts> FROM (SELECT <columns> FROM <table> TABLESAMPLE SYSTEM (<share>) REPEATABLE (0) ORDER BY hashtid(ctid) LIMIT <rows>) sampled")
                            .with("texts", join(columns, Sampler::text))
                            .with("columns", join(columns, Column::sql))
                            .with("table", table.sql())
                            .with("share", Math.min(100, 100.0 * PAGES / (double) pages))
                            .with("rows", ROWS)
                            .fill(),
                    row -> {
                        Map<String, String> values = new HashMap<>();
                        for (int i = 0; i < columns.size(); i++) {
                            values.put(columns.get(i).name(), requireNonNullElse(row.getString(i + 1), ""));
                        }
                        return values;
                    });
            return new SampledRows(rows, pages <= PAGES && rows.size() < ROWS);
        });
    }

    /** Whether one pass over the table shows that each of some columns has no value but NULL and those that are given. */
    boolean hasOnly(Table table, List<Map.Entry<Column, Set<String>>> seen) throws SQLException {
        String other = seen.stream()
                .map(column -> Template.of("<column> IS NOT NULL AND <column>::text COLLATE \"C\" <> ALL (<seen>)")
                        .with("column", column.getKey().sql())
                        .with("seen", array(column.getValue()))
                        .fill())
                .collect(joining(" OR "));
        return search(
                        3,
                        () -> database.texts("SELECT '' FROM " + table.sql() + " WHERE " + other + " LIMIT 1")
                                .isEmpty())
                .orElse(false);
    }

    /** Searches a column for values that are too rare for a sample. They form one group without a name. */
    SearchResult values(TableColumn column, boolean thorough) throws SQLException {
        return groups(
                known -> Template.of("SELECT '', <text> FROM <table> WHERE <column> IS NOT NULL")
                        .with("text", text(column.column()))
                        .with("table", column.table().sql())
                        .with("column", column.sql())
                        .fill(),
                thorough ? 10 : 1);
    }

    /** Some values for each type that a type column has, however rare. */
    SearchResult byType(TableColumn column, Column type) throws SQLException {
        return groups(
                known -> Template.of(
                                "SELECT <group>, <text> FROM <table> WHERE <type>::text COLLATE \"C\" <> ALL (<known>)")
                        .with("group", text(type))
                        .with("text", text(column.column()))
                        .with("table", column.table().sql())
                        .with("type", type.sql())
                        .with("known", known)
                        .fill(),
                3);
    }

    /** Some values for each member that the objects in a JSON column have, however rare. Only a thorough search reads them all. */
    SearchResult byMember(TableColumn column, boolean thorough) throws SQLException {
        return groups(
                known -> Template.of("""
                        SELECT firnid_member, left(firnid_value, 400)
                        FROM (SELECT <column> FROM <table> LIMIT <most>) documents, <members>
                        WHERE <unknown>""")
                        .with("column", column.sql())
                        .with("table", column.table().sql())
                        .with("most", thorough ? "ALL" : MAX_DOCUMENTS)
                        .with("members", members(column.column()))
                        .with(
                                "unknown",
                                column.column().baseType().equals("jsonb")
                                        ? Template.of(
                                                        "CASE jsonb_typeof(<column>) WHEN 'object' THEN <column> - <known> <> '{}' ELSE <column> IS NOT NULL END")
                                                .with("column", column.sql())
                                                .with("known", known)
                                                .fill()
                                        : column.sql() + " IS NOT NULL")
                        .fill(),
                thorough ? 10 : 1);
    }

    /** Searches a reference for some of a target's keys; empty if that takes too long. */
    Optional<List<String>> keysIn(Reference reference, SurveyTarget target) throws SQLException {
        TableColumn source = target.source();
        String query = Template.of(
                        "SELECT DISTINCT value::text FROM (SELECT value FROM (<values>) held WHERE value IN (SELECT parent.<key> FROM <table> parent)<range> LIMIT 20) found")
                .with("values", reference.values(Orphans.typeOf(source)))
                .with("key", source.sql())
                .with("table", source.table().sql())
                .with(
                        "range",
                        source.column().isUuid()
                                ? ""
                                : " AND value >= " + target.from() + " AND value < " + target.below())
                .fill();
        return search(3, () -> database.list(query, row -> row.getString(1)));
    }

    /** For some keys of a table of types, the texts in each one's row; none if the table cannot be read. */
    List<Map.Entry<String, List<String>>> textsByKey(TableColumn key, List<String> values) throws SQLException {
        String query = Template.of(
                        "SELECT <key>::text, array_remove(ARRAY[<texts>]::text[], NULL) FROM <types> WHERE <key> IN (<values>)")
                .with("key", key.sql())
                .with(
                        "texts",
                        join(
                                schema.columns(key.table()).stream()
                                        .filter(Column::isText)
                                        .toList(),
                                text -> "left(" + text.sql() + ", 200)"))
                .with("types", key.table().sql())
                .with("values", join(values, Sql::literal))
                .fill();
        return attempt(
                        10,
                        () -> database.list(
                                query,
                                row -> Map.entry(row.getString(1), List.of((String[])
                                        row.getArray(2).getArray()))))
                .orElse(List.of());
    }

    /** Whether its values have members: JSON, or the {@code hstore} of many an audit trigger. */
    static boolean isDocument(Column column) {
        return DOCUMENT.matcher(column.baseType()).matches();
    }

    /** Runs a query of the user's rows; empty if it is refused or takes too long. */
    <T> Optional<T> attempt(int seconds, Database.SqlWork<T> work) throws SQLException {
        try {
            return Optional.of(database.leavingNoTrace(() -> {
                database.execute("SET LOCAL lock_timeout = '1s'; SET LOCAL statement_timeout = '" + seconds + "s'");
                return work.run();
            }));
        } catch (SQLException unreadable) {
            if (database.connection().isClosed()) {
                throw unreadable;
            }
            return Optional.empty();
        }
    }

    long pages(Table table) throws SQLException {
        return database.number(
                "SELECT coalesce(sum(pg_relation_size(oid)), 0) / current_setting('block_size')::int FROM unnest(?::oid[]) leaves(oid)",
                SchemaReader.array(schema.leaves(table).stream().map(Table::oid).toList()));
    }

    /**
     * Each round passes over the groups that are known, and so reads further, until one reaches the end.
     *
     * @param pairs a query of groups and values, given SQL for the array of known groups. It should drop the rows that have
     *     nothing new by a cheap test, since in a large table nearly all the time goes into those
     */
    private SearchResult groups(UnaryOperator<String> pairs, int seconds) throws SQLException {
        record ValueGroup(String name, List<String> values, long rowsOfRound) {}
        Map<String, List<String>> groups = new TreeMap<>();
        while (groups.size() < MAX_GROUPS) {
            String known = array(groups.keySet());
            String query = Template.of("""
                    SELECT grouped, (array_agg(value ORDER BY hashtext(value)))[1:50], sum(sum(repeats)) OVER ()
                    FROM (SELECT grouped, value, count(*) AS repeats
                          FROM (SELECT * FROM (<pairs>) held(grouped, value)
                                WHERE grouped <> ALL (<known>) AND grouped IS NOT NULL AND value NOT IN ('', '0', '-1')
                                LIMIT <rows>) first
                          GROUP BY 1, 2) different
                    GROUP BY 1 ORDER BY 1 LIMIT <most>""")
                    .with("pairs", pairs.apply(known))
                    .with("known", known)
                    .with("rows", ROWS_PER_ROUND)
                    .with("most", MAX_GROUPS)
                    .fill();
            Optional<List<ValueGroup>> round = search(
                    seconds,
                    () -> database.list(
                            query,
                            row -> new ValueGroup(
                                    row.getString(1),
                                    List.of((String[]) row.getArray(2).getArray()),
                                    row.getLong(3))));
            if (round.isEmpty()) {
                break;
            }
            round.get().forEach(group -> groups.put(group.name(), group.values()));
            if (round.get().stream().allMatch(group -> group.rowsOfRound() < ROWS_PER_ROUND)) {
                return new SearchResult(groups, groups.size() < MAX_GROUPS);
            }
        }
        return new SearchResult(groups, false);
    }

    /** An attempt that counts against the time for all searches. */
    private <T> Optional<T> search(int seconds, Database.SqlWork<T> work) throws SQLException {
        if (searchedNanos > SEARCH_TIME_LIMIT.toNanos() && seconds < 10) {
            return Optional.empty();
        }
        long start = System.nanoTime();
        Optional<T> found = attempt(seconds, work);
        searchedNanos += System.nanoTime() - start;
        return found;
    }

    private static String array(Set<String> texts) {
        return "ARRAY[" + join(texts, Sql::literal) + "]::text[]";
    }

    /** SQL for the start of a value, as text. The members of a JSON object are divided by control characters. */
    private static String text(Column column) {
        if (column.isInteger() || column.isUuid()) {
            return column.sql() + "::text COLLATE \"C\"";
        }
        if (column.isArray()) {
            return "left(array_to_string(" + column.sql() + "[1:20], ','), 800) COLLATE \"C\"";
        }
        return !isDocument(column)
                ? Template.of(
                                "left(<column>::text, CASE ascii(left(<column>::text, 1)) WHEN ascii('{') THEN 8000 ELSE 400 END) COLLATE \"C\"")
                        .with("column", column.sql())
                        .fill()
                : Template.of(
                                "(SELECT string_agg(left(firnid_member, 100) || chr(31) || left(firnid_value, 400), chr(30)) FROM (SELECT * FROM <members> WHERE firnid_value ~ '^[[\" ]*[0-9a-fA-F]' LIMIT 100) members)")
                        .with("members", members(column))
                        .fill();
    }

    /** What is no object counts as one member without a name. */
    private static String members(Column column) {
        boolean json = column.baseType().matches("jsonb?");
        return Template.of(
                        "<type>_each_text(CASE <type>_typeof(<column>) WHEN 'object' THEN <column> ELSE <type>_build_object('', <column>) END) members(firnid_member, firnid_value)")
                .with("type", json ? column.baseType() : "jsonb")
                .with("column", column.sql() + (json ? "" : "::jsonb"))
                .fill();
    }
}
