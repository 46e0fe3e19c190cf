package io.firnid.benchmarks.online;

import io.firnid.benchmarks.Figure;
import io.firnid.testkit.TestDatabase;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The online mode against its targets. The arguments are the rows, the rows of the large run (0 skips it) and the rounds. */
public final class OnlineMigration {
    private static final String UNIT = "s a million rows";

    private OnlineMigration() {}

    public static void main(String[] arguments) throws Exception {
        String[] counts = String.join(",", arguments).split(",", -1);
        if (counts.length != 3 || !Stream.of(counts).allMatch(count -> count.matches("\\d{1,9}"))) {
            System.err.println("Give three numbers: the rows, the rows of the large run or 0, and the rounds.");
            System.exit(2);
        }
        try (TestDatabase database = TestDatabase.create()) {
            run(database, Integer.parseInt(counts[0]), Integer.parseInt(counts[1]), Integer.parseInt(counts[2]));
        }
    }

    public static void run(TestDatabase database) throws Exception {
        run(database, 1_000_000, 10_000_000, 3);
    }

    private static void run(TestDatabase database, int rows, int largeRows, int rounds) throws Exception {
        Map<String, Callable<Double>> contestants = Map.of(
                "fill", () -> QuietFill.fill(database, rows, false),
                "plain UPDATE", () -> QuietFill.update(database, rows, false),
                "fill with public ID", () -> QuietFill.fill(database, rows, true),
                "plain UPDATE with public ID", () -> QuietFill.update(database, rows, true));
        Map<String, Figure> small = Figure.inRounds(0, rounds, UNIT, contestants);
        Figure.named(small, "fill")
                .printOver(Figure.named(small, "plain UPDATE"), "at most 0.8, with the heap at most 1.3");
        Figure.named(small, "fill with public ID").printOver(Figure.named(small, "plain UPDATE with public ID"), "");
        Stalls.run(database, rows);
        if (largeRows > 0) {
            String name = "fill, " + largeRows + " rows";
            Figure.named(
                            Figure.inRounds(0, 1, UNIT, Map.of(name, () -> QuietFill.fill(database, largeRows, false))),
                            name)
                    .printOver(Figure.named(small, "fill"), "at most 1.5");
        }
    }
}
