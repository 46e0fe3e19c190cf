package io.firnid.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the programs that tests run. */
public final class Programs {
    private Programs() {}

    /** The command that runs a class in a small JVM with this one's class path. */
    public static List<String> java(String mainClass, String... options) {
        List<String> command = new ArrayList<>(
                List.of(ofJdk("java"), "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
        return command;
    }

    /** A tool of the JDK that runs this JVM. */
    public static String ofJdk(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** The first of these that can be found. Without one the test is skipped, or fails if {@code CI} is true. */
    public static Path require(String... names) {
        return Stream.of(names)
                .flatMap(name -> find(name).stream())
                .map(Path::of)
                .findFirst()
                .orElseThrow(() -> missing(String.join(" or ", names), System.getenv()));
    }

    /** Looks on the PATH, and in /usr/sbin, where Debian puts servers. */
    public static Optional<String> find(String name) {
        String folders = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/sbin";
        return Stream.of(folders.split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .map(Path::toString)
                .findFirst();
    }

    /** What to throw for a missing program: it skips the test, but fails it where {@code CI} is {@code true}. */
    public static RuntimeException missing(String name, Map<String, String> environment) {
        String message = name + " is not on the PATH. Install it to run its tests.";
        if (Boolean.parseBoolean(environment.get("CI"))) {
            return new IllegalStateException(message + " They may not be skipped when CI=true.");
        }
        System.out.println("Skipped: " + message);
        return new TestAbortedException(message);
    }
}
