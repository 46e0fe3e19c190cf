package io.firnid.benchmarks;

import io.firnid.testkit.Programs;
import io.firnid.testkit.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs a migration in a JVM with a 64 MB heap, which is all that a runner may need. */
public final class SmallJvm {
    private SmallJvm() {}

    /** Returns the numbers that the class printed, one a line. It finds the database through {@link Login}. */
    public static List<Double> run(TestDatabase database, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(Programs.ofJdk("java"), "-Xmx64m", Login.option(database)));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        Process child = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<Double> numbers = child.inputReader().lines().map(Double::valueOf).toList();
        if (child.waitFor() != 0) {
            throw new IllegalStateException("The migration failed; its error is above.");
        }
        return numbers;
    }
}
