package io.firnid.cli;

import io.firnid.migrations.Progress;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** A run's progress on standard error. A backfill gets a bar on a terminal, and elsewhere a line now and then. */
final class ProgressLines implements Progress, AutoCloseable {
    private static final int BAR = 20;
    private static final long LINE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Terminal terminal;
    private final List<String> notes = new ArrayList<>();
    private final long start = System.nanoTime();
    private long lastLine = start - LINE_NANOS;
    private boolean barShown;
    private boolean notesAtOnce;

    /** The notes of a run that waits or takes long are shown at once. Those of any other are kept for its report. */
    ProgressLines(Terminal terminal, boolean notesAtOnce) {
        this.terminal = terminal;
        this.notesAtOnce = notesAtOnce;
    }

    List<String> notes() {
        return notes;
    }

    @Override
    public void planned(Plan plan) {
        notesAtOnce |= plan.cutover();
        List<FindingReport> overridden = FindingReport.of(plan.findings()).stream()
                .filter(FindingReport::overridden)
                .toList();
        if (!overridden.isEmpty()) {
            terminal.warn(FindingReport.grouped(overridden, true).strip() + "\n");
        }
    }

    @Override
    public void starting(int number, int total, Step step) {
        line("[" + number + "/" + total + "] " + step.description());
    }

    @Override
    public void note(String text) {
        if (notesAtOnce) {
            line(text);
        } else {
            notes.add(text);
        }
    }

    private void line(String text) {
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
            line(figures);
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
