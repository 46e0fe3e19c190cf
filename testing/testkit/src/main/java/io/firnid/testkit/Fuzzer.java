package io.firnid.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Runs Jazzer, which a module's {@code fuzz} profile puts on the class path, in a JVM of its own. */
public final class Fuzzer {
    /** The system property that turns fuzzing on. Its value is the number of seconds for each target. */
    public static final String SECONDS = "firnid-test.fuzz";

    private Fuzzer() {}

    /**
     * Fuzzes the target's {@code fuzzerTestOneInput}, starting from the sample, and fails if that throws or hangs. The
     * log and the failing input are left in {@code target/fuzz/NAME}.
     */
    public static void run(Class<?> target, String name, String sample, String... options)
            throws IOException, InterruptedException {
        int seconds = Integer.getInteger(SECONDS);
        Path folder = Path.of("target", "fuzz", name).toAbsolutePath();
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        Path log = folder.resolve("jazzer.log");
        Files.writeString(corpus.resolve("sample"), sample);
        List<String> command = new ArrayList<>(List.of(
                Programs.ofJdk("java"),
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + target.getName(),
                "-max_total_time=" + seconds));
        command.addAll(List.of(options));
        command.add(corpus.toString());
        Process jazzer = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (!jazzer.waitFor(seconds + 300L, TimeUnit.SECONDS)
                    || jazzer.exitValue() != 0
                    || !Pattern.compile("Done \\d+ runs")
                            .matcher(Files.readString(log, ISO_8859_1))
                            .find()) {
                throw new AssertionError("Jazzer failed or did not finish. See " + log);
            }
        } finally {
            jazzer.destroyForcibly();
        }
    }
}
