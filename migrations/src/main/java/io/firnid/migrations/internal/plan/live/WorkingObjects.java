package io.firnid.migrations.internal.plan.live;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.state.RunState;
import java.util.List;

/** The functions, tables and schema that serve a run's copies. */
public record WorkingObjects(Schema schema, RunState state) {
    /** The triggers go with their functions. */
    public List<String> dropFunctions() {
        return schema.parts().routines().stream()
                .filter(routine ->
                        routine.name().startsWith("firnid_") && routine.name().endsWith("_" + state.nameSuffix()))
                .map(routine -> "DROP FUNCTION " + routine.signature() + " CASCADE")
                .toList();
    }

    public List<String> drop() {
        return concat(
                dropFunctions(),
                schema.parts().tables().stream()
                        .filter(table -> table.isTable()
                                && table.name()
                                        .matches("(?s)firnid_(?:copy|log|map)_(?:.*_)?" + state.nameSuffix()
                                                + "(?:_[0-9a-f]{8})?"))
                        .map(table -> "DROP TABLE IF EXISTS " + table.sql() + " CASCADE")
                        .toList());
    }

    public String dropSchema() {
        return "DROP SCHEMA IF EXISTS " + state.copySchema();
    }
}
