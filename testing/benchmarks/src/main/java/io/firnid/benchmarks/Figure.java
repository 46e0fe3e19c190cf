package io.firnid.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;

/** Repeated measurements of one quantity, shown as their median and range. */
public record Figure(String name, String unit, List<Double> samples) {
    /** Measures the contestants in turn, round after round, so that a slow spell of the machine hits all alike. */
    public static Map<String, Figure> inRounds(
            int warmUps, int rounds, String unit, Map<String, Callable<Double>> contestants) throws Exception {
        Map<String, Figure> figures = new LinkedHashMap<>();
        List<String> order =
                new ArrayList<>(contestants.keySet().stream().sorted().toList());
        for (int round = -warmUps; round < rounds; round++) {
            for (String name : order) {
                double sample = Objects.requireNonNull(contestants.get(name)).call();
                if (round >= 0) {
                    add(figures, name, unit, sample);
                }
            }
            Collections.rotate(order, 1);
        }
        figures.values().forEach(Figure::print);
        return figures;
    }

    /** Adds a sample to the figure of this name, which it makes if need be. */
    public static void add(Map<String, Figure> figures, String name, String unit, double sample) {
        figures.computeIfAbsent(name, unused -> new Figure(name, unit, new ArrayList<>()))
                .samples
                .add(sample);
    }

    /** The figure of this name. */
    public static Figure named(Map<String, Figure> figures, String name) {
        return Objects.requireNonNull(figures.get(name), name);
    }

    /** How many seconds the work took. */
    public static double seconds(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    /** Something to time. */
    public interface Work {
        void run() throws Exception;
    }

    public double median() {
        List<Double> sorted = samples.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    public void print() {
        DoubleSummaryStatistics range =
                samples.stream().mapToDouble(Double::doubleValue).summaryStatistics();
        System.out.printf(
                Locale.ROOT,
                "  %-34s %10.2f %s (%.2f to %.2f, n=%d)%n",
                name,
                median(),
                unit,
                range.getMin(),
                range.getMax(),
                samples.size());
    }

    /** Prints this figure as a multiple of a peer's. */
    public void printOver(Figure peer, String target) {
        System.out.printf(
                Locale.ROOT,
                "  => %s / %s = %.2f%s%n",
                name,
                peer.name,
                median() / peer.median(),
                target.isEmpty() ? "" : " (target: " + target + ")");
    }
}
