package io.firnid.migrations.internal.plan.inplace;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.model.Numbering;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.List;

/**
 * The number of a table's rows, and a sum of hashes of each row's identity together with the rows that it refers to.
 * Taken before and after a change, in terms that the change should leave alone, it shows any row that was lost or that
 * now refers to another.
 */
final class Digest {
    static final String BEFORE = "pg_temp.firnid_before";

    /** Where a value is looked up: it is read as the {@code value} of the row of a table whose {@code match} equals it. */
    record ValueLookup(String table, String match, String matchType, String value, String type) {}

    private final StringBuilder joins = new StringBuilder();
    private final List<String> numbers = new ArrayList<>();

    /** Reads SQL over the row {@code t} as it stands. */
    void plain(String value, String type) {
        numbers.add(Numbering.number(value, type));
    }

    /**
     * Reads a reference through the rows that it reaches.
     *
     * @param withOrphans whether a value that matches nothing counts too
     */
    void through(Reference reference, ValueLookup source, boolean withOrphans) {
        String own = "t." + reference.tableColumn().sql();
        if (reference instanceof Reference.Array) {
            plain(
                    Reference.Array.each(
                            own,
                            element -> Template.of(
                                            "coalesce((SELECT s.<value>::text FROM <table> s WHERE s.<match> = <element>), <orphan>)")
                                    .with("value", source.value())
                                    .with("table", source.table())
                                    .with("match", source.match())
                                    .with("element", element)
                                    .with("orphan", withOrphans ? "'?' || " + element : "NULL")
                                    .fill()),
                    "text[]");
            return;
        }
        String alias = "r" + numbers.size();
        joins.append(Template.of("\nLEFT JOIN <table> <alias> ON <alias>.<match> = <own> AND <applies>")
                .with("table", source.table())
                .with("alias", alias)
                .with("match", source.match())
                .with("own", reference.read(own, source.matchType()))
                .with("applies", reference.applies("t."))
                .fill());
        plain(alias + "." + source.value(), source.type());
        if (withOrphans && reference.otherKeys().isEmpty()) {
            plain(
                    "CASE WHEN " + alias + "." + source.match() + " IS NULL AND " + reference.applies("t.") + " THEN "
                            + own + " END",
                    reference.isText() ? "text" : source.type());
        }
    }

    /** The query, for a table whose rows are known by these columns besides. */
    String query(Table table, List<Column> identity) {
        List<String> others = identity.stream()
                .filter(column -> !column.isInteger())
                .map(column -> "t." + column.sql())
                .toList();
        String hash = others.isEmpty() ? "0" : Numbering.number("ROW(" + String.join(", ", others) + ")", "record");
        for (String number : concat(
                numbers,
                identity.stream()
                        .filter(Column::isInteger)
                        .map(column -> "t." + column.sql() + "::bigint")
                        .toList())) {
            hash = "hashint8extended(coalesce(" + number + ", -9223372036854775807), " + hash + ")";
        }
        return "SELECT count(*), sum(" + hash + ")\nFROM " + table.sql() + " t" + joins;
    }
}
