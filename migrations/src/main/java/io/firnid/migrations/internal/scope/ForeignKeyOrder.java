package io.firnid.migrations.internal.scope;

import io.firnid.migrations.internal.catalog.Catalog;
import java.sql.SQLException;
import java.util.List;

/**
 * Foreign keys act in the order of their creation. Those on a migrated key are made again and keep their order among
 * themselves, but then come after any on the table's other columns.
 */
public final class ForeignKeyOrder {
    private static final String OVERTAKEN = """
            SELECT format('The foreign key %I of %s will be checked before %I has acted on a delete. If one row can hold'
                          ' both, drop and add the first again afterwards.', later.conname, later.conrelid::regclass, moved.conname)
            FROM pg_constraint moved
            JOIN pg_constraint later ON (later.conrelid, later.confrelid) = (moved.conrelid, moved.confrelid) AND later.oid > moved.oid
            WHERE moved.confrelid = ?::oid AND ?::smallint = ANY (moved.confkey) AND moved.confdeltype IN ('c', 'n', 'd')
              AND ?::smallint <> ALL (later.confkey) AND later.confdeltype IN ('a', 'r') AND NOT later.condeferred
            ORDER BY 1""";

    private ForeignKeyOrder() {}

    /** Warns of each delete that could fail for that reason. */
    public static void warn(Catalog catalog, List<KeyChange> keys, Findings findings) throws SQLException {
        for (KeyChange key : keys) {
            int column = key.key().column().number();
            catalog.database()
                    .texts(OVERTAKEN, key.table().oid(), column, column)
                    .forEach(findings::warning);
        }
    }
}
