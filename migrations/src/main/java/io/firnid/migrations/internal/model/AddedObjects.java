package io.firnid.migrations.internal.model;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.StoredState;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What an unfinished run has added to the user's tables. It goes by what is there and not by what the schema would call for, so no
 * change in mid-run can make a rollback impossible.
 *
 * @param columns the columns to drop
 * @param oldNames for those that have taken over from another, the name of that
 */
public record AddedObjects(
        Schema schema, RunState state, List<TableColumn> columns, Map<TableColumn, String> oldNames) {
    /** What goes. A run that is to {@code restart} keeps the random public IDs that it has given out */
    public static AddedObjects of(Schema schema, RunState state, boolean dropPublicIds, boolean restart) {
        boolean online = state.way() == Way.ONLINE;
        boolean added = state.swapped() || state.hasHelperColumns();
        List<TableColumn> columns = new ArrayList<>(marked(schema, state));
        Map<TableColumn, String> oldNames = new HashMap<>();
        for (StoredFields entry : state.columns()) {
            column(schema, state, entry).filter(column -> online && added).ifPresent(column -> {
                columns.add(column);
                oldNames.put(column, entry.text("old"));
            });
        }
        // From constrain on, the new release of an online run may have put public IDs in URLs.
        if (dropPublicIds || !online || !state.reached(Phase.CONSTRAIN)) {
            for (StoredFields entry : state.entries(RunState.PUBLIC_ID).values()) {
                column(schema, state, entry)
                        .filter(column -> (added || entry.is("kept"))
                                && !(restart && column.column().hasDefault()))
                        .ifPresent(columns::add);
            }
        }
        return new AddedObjects(schema, state, columns, oldNames);
    }

    private static Optional<TableColumn> column(Schema schema, RunState state, StoredFields entry) {
        return state.locate(schema, entry).flatMap(table -> schema.column(table, entry.text("new")));
    }

    /** The helper columns of a preparation of format 1, in whichever tables they are now; but not in a plain copy of one, or in another role's. */
    private static List<TableColumn> marked(Schema schema, RunState state) {
        return schema.parts().columns().stream()
                .filter(column ->
                        !column.inherited() && column.name().endsWith(StoredState.HELPER + state.nameSuffix()))
                .map(column -> new TableColumn(schema.table(column.table()), column))
                .filter(column ->
                        column.table().isTable() && schema.facts(column.table()).owned())
                .filter(column -> !schema.constraints(column.table()).stream()
                                .allMatch(found -> found.type().equals("n"))
                        || !schema.indexes(column.table()).isEmpty()
                        || !schema.triggers(column.table()).isEmpty())
                .toList();
    }

    /** The tables that lose a column, and all others that the run has changed. */
    public Set<Table> tables() {
        return new LinkedHashSet<>(
                concat(columns.stream().map(TableColumn::table).toList(), state.tables(schema)));
    }

    /** Whether a foreign key is the run's own. */
    public boolean owns(Constraint key) {
        return !key.inherited()
                && (key.name().endsWith(StoredState.HELPER + state.nameSuffix())
                        ? schema.facts(schema.table(key.table())).owned()
                        : drops(key.table(), key.columns()) && drops(key.parent(), key.parentColumns()));
    }

    /** Whether any of a table's columns goes. */
    public boolean drops(long table, List<String> names) {
        return columns.stream()
                .filter(column -> names.contains(column.name()))
                .anyMatch(column -> schema.family(column.table()).stream().anyMatch(member -> member.oid() == table));
    }
}
