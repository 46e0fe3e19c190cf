package io.firnid.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import org.opentest4j.TestAbortedException;

/** Public databases and schemas, which are read in place from a folder beside the project. */
public final class SampleData {
    private SampleData() {}

    /** One of their files. Without the folder the test is skipped, or fails if {@code CI} is true. */
    public static Path file(String name) {
        Path folder = Path.of(System.getProperty("firnid-test.root"), "..", "shared", "legacy");
        if (!Files.isDirectory(folder) && !Boolean.parseBoolean(System.getenv("CI"))) {
            throw new TestAbortedException("The sample databases are not at " + folder);
        }
        return folder.resolve(name);
    }
}
