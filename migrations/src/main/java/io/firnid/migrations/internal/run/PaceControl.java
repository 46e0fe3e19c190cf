package io.firnid.migrations.internal.run;

import io.firnid.ConfigurationException;
import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Pauses runs, lets them go on and changes their rate, from any session. A runner reads the change before its next batch or step. */
public final class PaceControl {
    private PaceControl() {}

    /**
     * Changes the runs of some tables, or all if none is named, and returns the tables of each.
     *
     * @param rate {@link Long#MAX_VALUE} for no limit
     */
    public static List<String> change(
            Connection connection, List<String> names, Optional<Boolean> paused, Optional<Long> rate)
            throws SQLException {
        Session session = new Session(connection, RunOptions.DEFAULT, Progress.NONE);
        Map<String, Object> fields = new HashMap<>();
        paused.ifPresent(value -> fields.put("paused", value));
        rate.ifPresent(value -> fields.put(StoredOptions.ROWS_PER_SECOND, value));
        Schema schema = session.snapshot(List.of());
        List<RunState> runs = StatusReader.runs(session, schema, names);
        if (runs.isEmpty()) {
            throw new ConfigurationException(
                    "No preparation or online migration" + (names.isEmpty() ? "" : " of " + String.join(", ", names))
                            + " is under way, and a run in place has no pace. See `firnid status`.");
        }
        return session.database.atomically(() -> {
            session.database.set("lock_timeout", "30s");
            for (RunState state : runs) {
                session.database.execute(state.put(RunState.SETTINGS, "", fields));
            }
            return runs.stream().map(state -> state.summary(schema)).toList();
        });
    }
}
