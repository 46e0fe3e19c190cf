package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.Text.join;
import static io.firnid.migrations.internal.sql.Text.template;

import io.firnid.internal.Typed;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.rules.LikelyReferences;
import io.firnid.migrations.internal.rules.LikelyReferences.Confidence;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tests the columns that are named like references against their rows. */
final class ReferenceSurvey {
    /**
     * A column that may hold a key.
     *
     * @param confirmed whether the evidence is enough to declare it
     */
    record Likely(TableColumn key, Reference reference, boolean confirmed, String evidence) {
        Likely doubted(String why) {
            return confirmed ? new Likely(key, reference, false, evidence + ", but " + why) : this;
        }
    }

    /**
     * What the survey found.
     *
     * @param open the polymorphic columns that no table could be found for, in all their rows or some, each with a remark
     */
    record Result(List<Likely> likely, List<String> open) {}

    /** A type column with more values than this names no tables. */
    private static final int MOST_TYPES = 200;

    private final Session session;
    private final Schema schema;
    private final LikelyReferences names;
    private final List<String> open = new ArrayList<>();

    private ReferenceSurvey(Session session, Schema schema) {
        this.session = session;
        this.schema = schema;
        this.names = new LikelyReferences(schema);
    }

    /** The snapshot must reach every table. */
    static Result of(Session session, Schema schema) throws SQLException {
        ReferenceSurvey survey = new ReferenceSurvey(session, schema);
        List<Likely> found = new ArrayList<>();
        for (TableColumn tableColumn : survey.names.looseColumns()) {
            if (Column.INTEGER_TYPES.containsKey(tableColumn.column().elementType())) {
                found.addAll(survey.column(tableColumn));
            }
        }
        return new Result(found, survey.open);
    }

    private List<Likely> column(TableColumn tableColumn) throws SQLException {
        LikelyReferences.Guess guess = names.guess(tableColumn);
        Optional<TableColumn> typeColumn =
                names.typeColumn(tableColumn).flatMap(name -> schema.column(tableColumn.table(), name));
        List<Likely> found = new ArrayList<>();
        if (typeColumn.isPresent()
                && !tableColumn.column().isArray()
                && schema.facts(tableColumn.table()).seesAllRows()) {
            List<String> types = session.reading(() -> session.database.texts(template(
                    "SELECT DISTINCT <type>::text FROM <table> WHERE <type>::text <> '' ORDER BY 1 LIMIT <most>",
                    typeColumn.get().sql(),
                    tableColumn.table().sql(),
                    MOST_TYPES)));
            List<String> unknown = types.stream()
                    .filter(type -> names.ofType(tableColumn, type).isEmpty())
                    .toList();
            if (guess.keys().isEmpty() && (types.isEmpty() || !unknown.isEmpty())) {
                open.add(tableColumn + ":" + typeColumn.get().name() + "=TYPE, of type "
                        + tableColumn.column().type() + ". "
                        + (types.isEmpty()
                                ? "It has no rows."
                                : "No table is named like "
                                        + join(unknown.stream().limit(10).toList(), Typed::quote)
                                        + (unknown.size() > 10 ? " and others." : ".")));
            }
            for (String type : types) {
                found.addAll(among(
                        names.ofType(tableColumn, type),
                        new Reference.Polymorphic(tableColumn, typeColumn.get().column(), type),
                        Confidence.EXACT));
            }
        }
        return found.isEmpty()
                ? among(
                        guess.keys(),
                        tableColumn.column().isArray()
                                ? new Reference.Array(tableColumn)
                                : new Reference.Single(tableColumn, true),
                        guess.confidence())
                : found;
    }

    /** The one key that the rows confirm, or else all of them, unconfirmed. */
    private List<Likely> among(List<TableColumn> keys, Reference reference, Confidence confidence) throws SQLException {
        List<Likely> all = new ArrayList<>();
        for (TableColumn key : keys) {
            all.add(test(key, reference, confidence));
        }
        List<Likely> confirmed = all.stream().filter(Likely::confirmed).toList();
        return confirmed.size() == 1
                ? confirmed
                : all.stream()
                        .map(likely -> likely.doubted("another table fits too"))
                        .toList();
    }

    /** Zero and negative values often stand for no row, and count for nothing. A type that names the table needs little more proof. */
    private Likely test(TableColumn key, Reference reference, Confidence confidence) throws SQLException {
        if (!schema.facts(key.table()).seesAllRows()
                || !schema.facts(reference.tableColumn().table()).seesAllRows()) {
            return new Likely(key, reference, false, "this role does not see all the rows");
        }
        List<Long> counts = session.reading(() -> session.database
                .list(
                        template("""
                                SELECT count(*), count(parent.<key>)
                                FROM (SELECT DISTINCT value FROM (<values>) held WHERE value > 0) held
                                LEFT JOIN <parent> parent ON parent.<key> = held.value""", key.sql(), reference.values(), key.table().sql()),
                        row -> List.of(row.getLong(1), row.getLong(2)))
                .get(0));
        long values = counts.get(0);
        long reaching = counts.get(1);
        return values == 0
                ? new Likely(key, reference, confidence == Confidence.EXACT, "by its name alone; it holds no values")
                : new Likely(
                        key,
                        reference,
                        confidence != Confidence.DOUBTFUL
                                && (reference instanceof Reference.Polymorphic ? reaching > 0 : 2 * reaching > values),
                        reaching + " of its " + values + " values are keys of " + key.table()
                                + (confidence == Confidence.DOUBTFUL ? ", but its name says little" : ""));
    }
}
