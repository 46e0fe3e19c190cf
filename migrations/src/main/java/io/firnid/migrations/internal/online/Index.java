package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index as the catalog has it.
 *
 * @param body its definition from {@code USING} on, with its tablespace
 * @param computed its expressions and its predicate
 * @param backs the {@code pg_constraint.contype} of the constraint that it serves, or empty
 */
record Index(
        String name,
        String body,
        String computed,
        boolean unique,
        boolean valid,
        boolean immediate,
        boolean replicaIdentity,
        boolean clustered,
        String backs,
        @Nullable String comment,
        @Nullable String constraintComment) {
    private static final String INDEXES = Sql.resource(Index.class, "indexes.sql");

    static List<Index> of(Database database, Table table) throws SQLException {
        return database.list(
                INDEXES,
                row -> new Index(
                        row.getString("relname"),
                        body(row),
                        row.getString("computed"),
                        row.getBoolean("indisunique"),
                        row.getBoolean("indisvalid"),
                        row.getBoolean("indimmediate"),
                        row.getBoolean("indisreplident"),
                        row.getBoolean("indisclustered"),
                        row.getString("backs"),
                        row.getString("comment"),
                        row.getString("constraint_comment")),
                table.oid());
    }

    private static String body(ResultSet row) throws SQLException {
        String definition = row.getString("definition");
        String masked = Definitions.masked(definition);
        int where = row.getString("predicate") == null ? definition.length() : masked.indexOf(" WHERE ");
        String tablespace = row.getString("spcname");
        return definition.substring(masked.indexOf(" USING ") + 1, where)
                + (tablespace == null ? "" : " TABLESPACE " + identifier(tablespace))
                + definition.substring(where);
    }

    boolean primary() {
        return backs.equals("p");
    }

    boolean usesOld(List<Pair> pairs) {
        return pairs.stream()
                .anyMatch(pair -> Definitions.uses(body, pair.old().column().name()));
    }

    /** Whether two rows could clash in it just because one of these columns is NULL. */
    boolean mayRefuseNull(List<Pair> pairs) {
        String nullsCount = Definitions.masked(body).contains(" NULLS NOT DISTINCT") ? body : computed;
        return unique
                && pairs.stream()
                        .anyMatch(pair ->
                                Definitions.uses(nullsCount, pair.old().column().name()));
    }

    /** The statements that give this index's comments to the one that now bears its name. */
    List<String> comments(Table table) {
        List<String> sql = new ArrayList<>();
        if (comment != null) {
            sql.add("COMMENT ON INDEX " + Changeover.beside(table, name) + " IS " + literal(comment));
        }
        if (constraintComment != null) {
            sql.add("COMMENT ON CONSTRAINT " + identifier(name) + " ON " + table.sql() + " IS "
                    + literal(constraintComment));
        }
        return sql;
    }

    /** The statements that hand this index's roles in the table on to another. */
    List<String> handOver(Table table, String heir) {
        List<String> sql = new ArrayList<>();
        if (replicaIdentity) {
            sql.add(Changeover.alter(table, "REPLICA IDENTITY USING INDEX " + identifier(heir)));
        }
        if (clustered) {
            sql.add(Changeover.alter(table, "CLUSTER ON " + identifier(heir)));
        }
        return sql;
    }
}
