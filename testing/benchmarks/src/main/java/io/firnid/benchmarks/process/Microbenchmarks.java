package io.firnid.benchmarks.process;

import static io.firnid.benchmarks.Figure.named;

import io.firnid.benchmarks.Figure;
import io.firnid.benchmarks.Login;
import io.firnid.testkit.TestDatabase;
import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the JMH benchmarks, each in a JVM of its own, and prints their ratios. */
public final class Microbenchmarks {
    private static final String BYTES = " allocation";
    private static final int ROUNDS = 3;

    private Microbenchmarks() {}

    public static void ids(TestDatabase database) throws IOException, RunnerException {
        for (int threads : new int[] {1, 2, 16}) {
            System.out.println(" threads: " + threads);
            Map<String, Figure> figures =
                    run(database, threads == 1 ? "NextId" : "NextId.(firnid|cosId|.*[tT]sid.*)$", threads);
            Figure firnid = named(figures, "firnid");
            Figure tsid = fastest(figures, "hypersistenceTsid", "tsidCreator");
            firnid.printOver(named(figures, "cosId"), threads == 1 ? "2" : "4");
            firnid.printOver(tsid, threads == 1 ? "" : "1");
            if (threads == 1) {
                named(figures, "clockRead").printOver(firnid, "at most 1.15");
                named(figures, "clockReadAndSwap").printOver(firnid, "");
                named(figures, "firnid" + BYTES).print();
                named(figures, "firnidBulk").printOver(fastest(figures, tsid.name(), "cosId", "uuidV7"), "10");
            }
        }
    }

    public static void text(TestDatabase database) throws IOException, RunnerException {
        Map<String, Figure> figures = run(database, "TextForms", 1);
        named(figures, "firnidPublicId").printOver(named(figures, "nanoId"), "3");
        named(figures, "firnidEncode").printOver(named(figures, "cosIdEncode"), "1.5");
        named(figures, "firnidDecode").printOver(named(figures, "cosIdDecode"), "1.5");
    }

    private static Figure fastest(Map<String, Figure> figures, String... names) {
        return Stream.of(names)
                .map(name -> named(figures, name))
                .max(Comparator.comparingDouble(Figure::median))
                .orElseThrow();
    }

    /** Each round starts every benchmark in a new JVM, so that a slow spell of the machine hits all alike. */
    private static Map<String, Figure> run(TestDatabase database, String pattern, int threads)
            throws IOException, RunnerException {
        Options options = new OptionsBuilder()
                .include(pattern)
                .threads(threads)
                .forks(1)
                .warmupIterations(3)
                .warmupTime(TimeValue.milliseconds(300))
                .measurementIterations(3)
                .measurementTime(TimeValue.milliseconds(300))
                .timeUnit(TimeUnit.MICROSECONDS)
                .addProfiler(GCProfiler.class)
                // Otherwise a short run of code that allocates measures the first touch of the heap's pages.
                .jvmArgs(Login.option(database), "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch")
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        Map<String, Figure> figures = new TreeMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (RunResult result : new Runner(options).run()) {
                String name = result.getPrimaryResult().getLabel();
                for (IterationResult each : result.getAggregatedResult().getIterationResults()) {
                    Result<?> bytes =
                            Objects.requireNonNull(each.getSecondaryResults().get("gc.alloc.rate.norm"));
                    Figure.add(figures, name, "M/s", each.getPrimaryResult().getScore());
                    Figure.add(figures, name + BYTES, "bytes each", bytes.getScore());
                }
            }
        }
        figures.values().stream()
                .filter(figure -> !figure.name().endsWith(BYTES))
                .forEach(Figure::print);
        return figures;
    }
}
