package io.firnid.cli;

import io.firnid.migrations.Progress;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * A run's progress on standard error. What changes quickly gets one line that is rewritten on a terminal, and elsewhere a line
 * now and then. Threads may share it.
 */
final class ProgressLines implements Progress, AutoCloseable {
    private static final int BAR = 20;
    private static final int WIDTH = 79;
    private static final long LINE_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final Pattern WAIT = Pattern.compile("Waiting|Paused|Going on|Another runner");

    private final Terminal terminal;
    private final List<String> notes = new ArrayList<>();
    private final Set<FindingReport> warned = new HashSet<>();
    private final long start = System.nanoTime();
    private long lastLine = start - LINE_NANOS;
    private boolean barShown;
    private boolean notesAtOnce;
    private String step = "Check and plan";

    /** Among many schemas: the one that has its turn, and what leads its line. */
    private String schema = "";

    private String schemaPrefix = "";

    /** The notes of a run that takes long are shown at once, and so is any wait. The others are kept for its report. */
    ProgressLines(Terminal terminal, boolean notesAtOnce) {
        this.terminal = terminal;
        this.notesAtOnce = notesAtOnce;
    }

    synchronized List<String> notes() {
        return List.copyOf(notes);
    }

    /** From now on the steps share one line. */
    synchronized void inSchema(String name, int number, int total) {
        schema = name;
        schemaPrefix = bar(number - 1, total) + "schema " + number + " of " + total + ", " + name;
        showTransient(schemaPrefix);
    }

    @Override
    public synchronized void planned(Plan plan) {
        notesAtOnce |= plan.cutover();
        List<FindingReport> overridden = FindingReport.of(plan.findings()).stream()
                .filter(finding -> finding.overridden() && warned.add(finding))
                .toList();
        if (!overridden.isEmpty()) {
            close();
            terminal.warn(FindingReport.grouped(overridden, true).strip() + "\n");
        }
    }

    @Override
    public synchronized void starting(int number, int total, Step next) {
        step = next.description();
        if (schema.isEmpty()) {
            line("[" + number + "/" + total + "] " + step);
        } else {
            showTransient(schemaPrefix + ": " + step);
        }
    }

    @Override
    public synchronized void note(String text) {
        if (notesAtOnce || WAIT.matcher(text).lookingAt()) {
            say(text);
        } else {
            notes.add(schema.isEmpty() ? text : schema + ": " + text);
        }
    }

    /** A line that stays. */
    synchronized void say(String text) {
        line(schema.isEmpty() ? text : schema + ": " + text);
    }

    /** How far the step's statement has come. */
    synchronized void serverProgress(String progress) {
        showTransient((schema.isEmpty() ? step : schemaPrefix) + ": " + progress);
    }

    @Override
    public synchronized void filled(long rows, long total, double rowsPerSecond) {
        String figures = Formats.count(rows) + " of " + Formats.count(total) + " rows, "
                + Formats.count(Math.round(rowsPerSecond)) + "/s"
                + (rowsPerSecond > 0
                        ? ", " + Formats.duration(Duration.ofSeconds((long) ((double) (total - rows) / rowsPerSecond)))
                                + " left"
                        : "");
        showTransient((schema.isEmpty() ? bar(rows, total) : schemaPrefix + ": ") + figures);
    }

    private String bar(long done, long total) {
        int full = (int) (BAR * done / Math.max(1, total));
        return terminal.interactive() ? "[" + "#".repeat(full) + "-".repeat(BAR - full) + "] " : "";
    }

    private void showTransient(String text) {
        if (terminal.interactive()) {
            // A line that wraps cannot be rewritten.
            String shown = Terminal.printable(text).replace('\n', '?');
            terminal.err().print("\r" + shown.substring(0, Math.min(WIDTH, shown.length())) + "\033[K");
            terminal.err().flush();
            barShown = true;
        } else if (System.nanoTime() - lastLine >= LINE_NANOS) {
            lastLine = System.nanoTime();
            line(text);
        }
    }

    private void line(String text) {
        close();
        terminal.warn(
                String.format(Locale.ROOT, "%8s  %s", Formats.seconds((System.nanoTime() - start) / 1_000_000), text));
    }

    /** Ends the line that is rewritten. */
    @Override
    public synchronized void close() {
        if (barShown) {
            terminal.warn("");
            barShown = false;
        }
    }
}
