package io.firnid.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertRulesTest {
    static final Path FOLDER = Path.of("prometheus");

    @Test
    void eachAlertFiresWhenItShouldAndOnlyThen(@TempDir Path temporary) throws Exception {
        Path output = temporary.resolve("output");
        Process promtool = new ProcessBuilder(
                        Programs.require("promtool").toString(), "test", "rules", "firnid-alerts-test.yml")
                .directory(FOLDER.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(promtool.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(promtool.exitValue()).as(Files.readString(output)).isZero();
        } finally {
            promtool.destroyForcibly();
        }
    }
}
