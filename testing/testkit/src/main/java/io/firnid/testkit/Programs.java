package io.firnid.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.opentest4j.TestAbortedException;

/** Finds the outside programs that tests run. */
public final class Programs {
    private Programs() {}

    /** The first of these that is on the PATH. Without one the test is skipped, or fails if {@code CI} is true. */
    public static Path require(String... names) {
        for (String name : names) {
            for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
                Path file = Path.of(folder, name).toAbsolutePath();
                if (Files.isRegularFile(file) && Files.isExecutable(file)) {
                    return file;
                }
            }
        }
        String message = String.join(" or ", names) + " is not on the PATH.";
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            throw new IllegalStateException(message + " Install it: no test may be skipped when CI=true.");
        }
        System.out.println("Skipped: " + message);
        throw new TestAbortedException(message);
    }
}
