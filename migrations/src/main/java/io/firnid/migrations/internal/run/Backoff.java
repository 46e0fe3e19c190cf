package io.firnid.migrations.internal.run;

import io.firnid.migrations.internal.spec.Pace;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** One bounded wait, made of pauses that grow. */
public final class Backoff {
    /** The SQLSTATE with which a wait gives up. */
    public static final String OUTLASTED = "FN104";

    /** That with which a run gives up on tables that keep changing. */
    public static final String UNSETTLED = "FN105";

    private static final long LONGEST_PAUSE_MILLIS = 1000;

    private final Duration patience;
    private final long started = System.nanoTime();
    private long pauseMillis = 50;

    Backoff(Pace pace) {
        this.patience = pace.patience();
    }

    /** Pauses before another attempt; or, if the patience is spent, fails and says what for. */
    void pause(String obstacle) throws SQLException {
        check(obstacle);
        sleep(TimeUnit.MILLISECONDS.toNanos(
                pauseMillis + ThreadLocalRandom.current().nextLong(pauseMillis)));
        pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, 2 * pauseMillis);
    }

    /** Fails, and says what for, if the patience is spent. */
    void check(String obstacle) throws SQLException {
        if (System.nanoTime() - started > patience.toNanos()) {
            throw new SQLException(
                    obstacle + " for more than " + patience.toMillis() / 1000.0
                            + " s. See to that, or allow more patience",
                    OUTLASTED);
        }
    }

    public static void sleep(long nanos) throws SQLException {
        try {
            TimeUnit.NANOSECONDS.sleep(nanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("the thread was interrupted", e);
        }
    }

    /** Whether a statement gave way to another session, and may be tried again. */
    static boolean isRetryable(SQLException failure) {
        return "55P03".equals(failure.getSQLState()) || "40P01".equals(failure.getSQLState());
    }
}
