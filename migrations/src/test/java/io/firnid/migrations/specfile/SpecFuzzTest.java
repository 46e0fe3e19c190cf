package io.firnid.migrations.specfile;

import io.firnid.ConfigurationException;
import io.firnid.migrations.Internals;
import io.firnid.testkit.Fuzzer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** On demand: {@code ./mvnw -Dquick test -pl migrations -am -Dtest=SpecFuzzTest -Dfirnid-test.fuzz=SECONDS}. */
@EnabledIfSystemProperty(named = Fuzzer.SECONDS, matches = "\\d+")
public class SpecFuzzTest {
    private static final Pattern CLEAR_REFUSAL =
            Pattern.compile("keys\\.yaml(, line [1-9]\\d*: | names no table| is not UTF-8)\\P{Cc}{1,1000}");

    /** Called by Jazzer with each input. */
    public static void fuzzerTestOneInput(byte[] input) {
        try {
            Internals.checksum(SpecReaderTest.read(input));
        } catch (ConfigurationException e) {
            if (!CLEAR_REFUSAL.matcher(e.getMessage()).matches()) {
                throw e;
            }
        }
    }

    @Test
    void jazzerFindsNoHangAndNoFailureButAOneLineRefusal() throws Exception {
        Fuzzer.run(
                SpecFuzzTest.class,
                "spec",
                SpecReaderTest.everyOption(),
                "--instrumentation_includes=io.firnid.**:org.snakeyaml.**",
                "-timeout=60",
                "-max_len=2048");
    }
}
