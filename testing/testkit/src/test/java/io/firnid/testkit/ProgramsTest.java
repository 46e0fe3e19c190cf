package io.firnid.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

class ProgramsTest {
    @Test
    void aMissingProgramSkipsItsTestsButFailsThemInContinuousIntegration() {
        assertThat(Programs.find("firnid-no-such-program")).isEmpty();
        assertThat(Programs.missing("etcd", Map.of())).isInstanceOf(TestAbortedException.class);
        assertThat(Programs.missing("etcd", Map.of("CI", "true")))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("etcd is not on the PATH");
    }
}
