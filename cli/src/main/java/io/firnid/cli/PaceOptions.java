package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import io.firnid.migrations.internal.spec.ChosenPace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that pace work beside a running application. */
final class PaceOptions {
    @Option(names = "--rows-per-second", paramLabel = "NUMBER", description = SharedHelp.ROWS_PER_SECOND)
    @Nullable
    String rate;

    @Option(
            names = "--max-replica-lag",
            paramLabel = "DURATION",
            description = "Pause while a replica lags by more: 10s by default.")
    @Nullable
    String maxLag;

    @Option(names = "--fire-triggers", description = "Update each row once after the swap, to fire your triggers.")
    boolean fireTriggers;

    @Option(names = "--patience", paramLabel = "DURATION", description = SharedHelp.PATIENCE)
    @Nullable
    String patience;

    static long rate(String text) {
        long rows = UserText.word(text).equals("none") ? Long.MAX_VALUE : UserText.number("--rows-per-second", text);
        if (rows < 1) {
            throw new ConfigurationException(
                    "The rate limit is " + rows + " rows a second. Choose 1 or more, or none.");
        }
        return rows;
    }

    boolean anyGiven() {
        return rate != null || maxLag != null || patience != null;
    }

    RunOptions applyTo(RunOptions options) {
        ChosenPace pace = options.pace();
        if (rate != null) {
            pace = pace.withRowsPerSecond(rate(rate));
        }
        if (maxLag != null) {
            pace = pace.withMaxReplicaLag(UserText.duration("--max-replica-lag", maxLag));
        }
        if (patience != null) {
            pace = pace.withPatience(UserText.duration("--patience", patience));
        }
        return options.with(pace).with(Flag.FIRE_TRIGGERS, fireTriggers);
    }
}
