package io.firnid.migrations.internal.verify;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The number of a table's rows, and a sum of hashes of each row's identity together with the rows that it refers to.
 * Taken before and after a change, in terms that the change should leave alone, it shows any row that was lost or that
 * now refers to another.
 */
public record Digest(Table table, List<Column> identity, List<Reading> before, List<Reading> after) {
    private static final String BEFORE = "pg_temp.firnid_before";

    /**
     * How one changing column is read: as it stands, or as a column of the row that it matches in another table.
     *
     * @param withOrphans whether a value that matches nothing counts too
     */
    public record Reading(String column, @Nullable String table, String match, String value, boolean withOrphans) {
        public static Reading plain(String column) {
            return new Reading(column, null, "", "", false);
        }
    }

    /** Takes the digests. */
    public static List<String> take(List<Digest> digests) {
        List<String> statements =
                new ArrayList<>(List.of("CREATE TABLE " + BEFORE + " (number integer, n bigint, digest numeric)"));
        for (int i = 0; i < digests.size(); i++) {
            Digest digest = digests.get(i);
            statements.add("INSERT INTO " + BEFORE + " SELECT " + i + ", * FROM (\n" + digest.query(digest.before)
                    + ") taken");
        }
        return statements;
    }

    /** Checks that take them again and compare. */
    public static List<String> checks(List<Digest> digests) {
        return IntStream.range(0, digests.size())
                .mapToObj(i -> Text.fill(
                        """
                        SELECT CASE WHEN was.n <> now.n THEN format('%s had %s rows and now has %s.', <label>, was.n, now.n)
                                    ELSE format('%s: not every reference reaches the row that it did before.', <label>) END
                        FROM <before> was, (<query>) now(n, digest)
                        WHERE was.number = <number> AND (was.n, was.digest) IS DISTINCT FROM (now.n, now.digest)""",
                        "label",
                        literal(digests.get(i).table.label()),
                        "before",
                        BEFORE,
                        "number",
                        i,
                        "query",
                        digests.get(i).query(digests.get(i).after)))
                .toList();
    }

    public static String drop() {
        return "DROP TABLE " + BEFORE;
    }

    /** SQL for the sum of the hashes of pairs of keys. */
    public static String ofPairs(String first, String second) {
        return "coalesce(sum(hashint8extended(" + first + ", " + second + ")), 0)";
    }

    private String query(List<Reading> readings) {
        StringBuilder joins = new StringBuilder();
        List<String> values = new ArrayList<>();
        for (Reading reading : readings) {
            String own = "t." + reading.column();
            if (reading.table() == null) {
                values.add(own);
                continue;
            }
            String alias = "r" + values.size();
            joins.append("\nLEFT JOIN " + reading.table() + " " + alias + " ON " + alias + "." + reading.match() + " = "
                    + own);
            values.add(alias + "." + reading.value());
            if (reading.withOrphans()) {
                values.add("CASE WHEN " + alias + "." + reading.match() + " IS NULL THEN " + own + " END");
            }
        }
        List<String> others = new ArrayList<>();
        identity.forEach(column -> (column.isInteger() ? values : others).add("t." + column.sql()));
        String hash = others.isEmpty()
                ? "0"
                : "hashtextextended(ROW(" + String.join(", ", others) + ")::text COLLATE \"C\", 0)";
        for (String value : values) {
            hash = "hashint8extended(coalesce(" + value + "::bigint, -9223372036854775807), " + hash + ")";
        }
        return "SELECT count(*), sum(" + hash + ")\nFROM " + table.sql() + " t" + joins;
    }
}
