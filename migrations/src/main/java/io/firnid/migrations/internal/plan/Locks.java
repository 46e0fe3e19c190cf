package io.firnid.migrations.internal.plan;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.Collection;
import java.util.List;

/**
 * What a transaction keeps everyone else from.
 *
 * @param viewLocks {@code LOCK} on a view would take every table under it too; handing it to its own owner does not
 * @param others the views, and the tables that are locked only because a policy, rule or foreign key on them is rebuilt
 * @param working the run's own tables, which nobody else uses
 */
public record Locks(List<String> viewLocks, List<Table> tables, List<Table> others, List<Table> working) {
    public Locks(List<String> viewLocks, List<Table> tables, List<Table> others) {
        this(viewLocks, tables, others, List.of());
    }

    public Locks withWorking(List<Table> own) {
        return new Locks(viewLocks, tables, others, own);
    }

    /** Makes autovacuum leave the other tables and the run's own. It would outlast any number of short waits. */
    public String clearOfAutovacuum() {
        return SqlText.dynamic(Template.of("""
                (SELECT 'LOCK TABLE ' || string_agg('ONLY ' || oid::regclass, ', ') || ' IN SHARE UPDATE EXCLUSIVE MODE' FROM pg_catalog.pg_class
                 WHERE oid = ANY (ARRAY[<tables>]::oid[]) AND relkind = 'r' AND has_table_privilege(oid, 'UPDATE') AND has_schema_privilege(relnamespace, 'USAGE'))""")
                .with("tables", join(concat(others, working), table -> String.valueOf(table.oid())))
                .fill());
    }

    public static Locks of(Collection<Table> tables) {
        return new Locks(List.of(), tables.stream().distinct().toList(), List.of());
    }

    /** Views come first, as they do for a reader, or the two would deadlock. */
    public List<String> statements() {
        return tables.isEmpty() ? viewLocks : concat(viewLocks, List.of(statement(tables, "ACCESS EXCLUSIVE")));
    }

    public static String statement(List<Table> tables, String mode) {
        return "LOCK TABLE " + join(tables, Table::sql) + " IN " + mode + " MODE";
    }

    public List<Table> all() {
        return concat(tables, others);
    }
}
