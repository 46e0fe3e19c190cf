package io.firnid.cli;

import io.firnid.migrations.Progress;
import io.firnid.migrations.report.Step;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** An online run's progress on standard error: a bar on a terminal, and elsewhere a line now and then. */
final class OnlineTicks implements Progress, AutoCloseable {
    private static final int BAR = 20;
    private static final long LINE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Terminal terminal;
    private final long start = System.nanoTime();
    private long lastLine = start - LINE_NANOS;
    private boolean barShown;

    OnlineTicks(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void starting(int number, int total, Step step) {
        note("[" + number + "/" + total + "] " + step.description());
    }

    @Override
    public void note(String text) {
        close();
        terminal.warn(
                String.format(Locale.ROOT, "%8s  %s", Figures.seconds((System.nanoTime() - start) / 1_000_000), text));
    }

    @Override
    public void filled(long rows, long total, double rowsPerSecond) {
        String figures = Figures.count(rows) + " of " + Figures.count(total) + " rows, "
                + Figures.count(Math.round(rowsPerSecond)) + "/s"
                + (rowsPerSecond > 0
                        ? ", " + Figures.span(Duration.ofSeconds((long) ((double) (total - rows) / rowsPerSecond)))
                                + " left"
                        : "");
        if (terminal.interactive()) {
            int full = (int) (BAR * rows / Math.max(1, total));
            terminal.err().print("\r[" + "#".repeat(full) + "-".repeat(BAR - full) + "] " + figures + "\033[K");
            terminal.err().flush();
            barShown = true;
        } else if (System.nanoTime() - lastLine >= LINE_NANOS) {
            lastLine = System.nanoTime();
            note(figures);
        }
    }

    /** Ends the bar's line. */
    @Override
    public void close() {
        if (barShown) {
            terminal.warn("");
            barShown = false;
        }
    }
}
