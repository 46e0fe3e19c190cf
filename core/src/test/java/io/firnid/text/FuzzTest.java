package io.firnid.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** On demand: {@code ./mvnw -Dquick test -pl core -am -Dtest=FuzzTest -Dfirnid-test.fuzz=SECONDS}, for each parser. */
@EnabledIfSystemProperty(named = "firnid-test.fuzz", matches = "\\d+")
public class FuzzTest {
    private static Parser target;

    /** Called by Jazzer, in its own JVM. */
    public static void fuzzerInitialize(String[] arguments) {
        target = Parser.valueOf(arguments[0]);
    }

    /** Called by Jazzer with each input. */
    public static void fuzzerTestOneInput(byte[] input) {
        target.check(new String(input, UTF_8));
    }

    @ParameterizedTest
    @EnumSource
    void jazzerFindsNoSecondSpellingAndNoExceptionButOurs(Parser parser) throws Exception {
        int seconds = Integer.getInteger("firnid-test.fuzz");
        Path corpus = Files.createDirectories(
                Path.of("target", "fuzz", parser.name(), "corpus").toAbsolutePath());
        Path log = corpus.resolveSibling("jazzer.log");
        Files.writeString(corpus.resolve("sample"), parser.sample);
        Process jazzer = new ProcessBuilder(
                        Programs.ofJdk("java"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + FuzzTest.class.getName(),
                        "--target_args=" + parser.name(),
                        "--instrumentation_includes=io.firnid.**",
                        "-max_total_time=" + seconds,
                        "-max_len=128",
                        corpus.toString())
                .directory(corpus.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(jazzer.waitFor(seconds + 300L, TimeUnit.SECONDS)).isTrue();
        } finally {
            jazzer.destroyForcibly();
        }
        assertThat(jazzer.exitValue()).as("See %s", log).isZero();
        assertThat(Files.readString(log, ISO_8859_1)).containsPattern("Done \\d+ runs");
    }
}
