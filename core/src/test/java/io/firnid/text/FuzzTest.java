package io.firnid.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.testkit.Fuzzer;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** On demand: {@code ./mvnw -Dquick test -pl core -am -Dtest=FuzzTest -Dfirnid-test.fuzz=SECONDS}, for each parser. */
@EnabledIfSystemProperty(named = Fuzzer.SECONDS, matches = "\\d+")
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
        Fuzzer.run(
                FuzzTest.class,
                parser.name(),
                parser.sample,
                "--target_args=" + parser.name(),
                "--instrumentation_includes=io.firnid.**",
                "-max_len=128");
    }
}
