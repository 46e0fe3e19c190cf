package io.firnid.migrations.internal.state;

import io.firnid.migrations.internal.spec.ChosenPace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run's options as flat fields, so that a later run continues with them. A duration is in milliseconds, a flag that is
 * on is 1, and what was not chosen is absent. The waits of a preparation would be far too long for its cutover, so a
 * cutover has fields of its own for them.
 */
public final class StoredOptions {
    public static final String ROWS_PER_SECOND = "ROWS_PER_SECOND";

    private static final String MAX_LAG = "MAX_LAG";
    private static final String LOCK_TIMEOUT = "LOCK_TIMEOUT";
    private static final String ONLINE_LOCK_TIMEOUT = "ONLINE_LOCK_TIMEOUT";
    private static final String PATIENCE = "PATIENCE";
    private static final Map<String, Flag> FLAGS =
            Map.of("FIRE_TRIGGERS", Flag.FIRE_TRIGGERS, "DROP_PUBLIC_IDS", Flag.DROP_PUBLIC_IDS, "NARROW", Flag.NARROW);

    private StoredOptions() {}

    public static Map<String, Long> fields(RunOptions options, boolean cutover) {
        Map<String, Long> fields = new HashMap<>();
        FLAGS.forEach((field, flag) -> {
            if (options.is(flag)) {
                fields.put(field, 1L);
            }
        });
        ChosenPace pace = options.pace();
        put(fields, waitField(LOCK_TIMEOUT, cutover), pace.lockTimeout());
        put(fields, waitField(ONLINE_LOCK_TIMEOUT, cutover), pace.onlineLockTimeout());
        put(fields, waitField(PATIENCE, cutover), pace.patience());
        put(fields, MAX_LAG, pace.maxReplicaLag());
        if (pace.rowsPerSecond() != null) {
            fields.put(ROWS_PER_SECOND, pace.rowsPerSecond());
        }
        return fields;
    }

    public static ChosenPace pace(StoredFields stored, boolean cutover) {
        long rowsPerSecond = stored.number(ROWS_PER_SECOND);
        return new ChosenPace(
                duration(stored, waitField(LOCK_TIMEOUT, cutover)),
                duration(stored, waitField(ONLINE_LOCK_TIMEOUT, cutover)),
                duration(stored, waitField(PATIENCE, cutover)),
                duration(stored, MAX_LAG),
                rowsPerSecond == 0 ? null : Long.valueOf(rowsPerSecond));
    }

    /** The given options, with the stored flags turned on too. */
    public static RunOptions withFlags(StoredFields stored, RunOptions given) {
        RunOptions options = given;
        for (Map.Entry<String, Flag> flag : FLAGS.entrySet()) {
            if (stored.number(flag.getKey()) != 0) {
                options = options.with(flag.getValue(), true);
            }
        }
        return options;
    }

    private static String waitField(String name, boolean cutover) {
        return cutover ? "CUTOVER_" + name : name;
    }

    private static void put(Map<String, Long> fields, String field, @Nullable Duration value) {
        if (value != null) {
            fields.put(field, value.toMillis());
        }
    }

    private static @Nullable Duration duration(StoredFields stored, String field) {
        long millis = stored.number(field);
        return millis == 0 ? null : Duration.ofMillis(millis);
    }
}
