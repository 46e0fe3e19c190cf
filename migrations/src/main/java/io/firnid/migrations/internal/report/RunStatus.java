package io.firnid.migrations.internal.report;

import io.firnid.migrations.Phase;
import io.firnid.migrations.report.OnlineStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a run stands. The command shows the {@code detail} too. */
public record RunStatus(
        List<String> tables,
        boolean prepared,
        @Nullable Phase done,
        boolean running,
        String activity,
        long rowsDone,
        long rowsTotal,
        double rowsPerSecond,
        long logBytes,
        RunDetail detail)
        implements OnlineStatus {
    /** How a runner's note of a wait starts while it is paused. The lag that has paused it, if any, follows. */
    public static final String PAUSE = "paused: ";

    /** In a word, from the most pressing to the least. The manual has the same names. */
    public enum Condition {
        DEAD,
        FAILED,
        STALLED,
        UNFINISHED,
        WAITING,
        PAUSED,
        RUNNING,
        READY,
        DONE;

        /** Whether it will go no further unless someone acts. */
        public boolean isTrouble() {
            return compareTo(UNFINISHED) <= 0;
        }
    }

    /**
     * A text that does not apply is empty.
     *
     * @param step the step's place in the plan, as in "7 of 19"
     * @param progress how far the step has come
     * @param backend the process ID of the runner's connection, if it is alive
     * @param command the subcommand, with its flags, that takes the run on
     * @param names the tables that the command needs, with their schemas
     *
     */
    public record RunDetail(
            Condition condition,
            String step,
            String progress,
            @Nullable Instant movedAt,
            long secondsSinceMove,
            String runner,
            @Nullable Long backend,
            String waitsFor,
            boolean paused,
            long rateLimit,
            String error,
            String command,
            List<String> names) {
        public static final RunDetail DONE =
                new RunDetail(Condition.DONE, "", "", null, 0, "", null, "", false, 0, "", "", List.of());
    }

    public RunStatus {
        tables = List.copyOf(tables);
    }

    @Override
    public Optional<Phase> phaseDone() {
        return Optional.ofNullable(done);
    }

    @Override
    public Optional<Duration> timeLeft() {
        return rowsPerSecond > 0
                ? Optional.of(Duration.ofSeconds(
                        (long) Math.ceil((double) Math.max(0, rowsTotal - rowsDone) / rowsPerSecond)))
                : Optional.empty();
    }
}
