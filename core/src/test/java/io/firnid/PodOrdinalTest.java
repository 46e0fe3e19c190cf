package io.firnid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PodOrdinalTest {
    @Test
    void theOrdinalComesFromTheIndexLabelOrThePodsName() {
        assertThat(PodOrdinal.in(Map.of("POD_NAME", "app-3"), 0)).isEqualTo(3);
        assertThat(PodOrdinal.in(Map.of("POD_NAME", "app-3", "POD_INDEX", ""), 100))
                .isEqualTo(103);
        assertThat(PodOrdinal.in(Map.of("POD_NAME", "app-3", "POD_INDEX", "5\n"), 0))
                .isEqualTo(5);
    }

    @Test
    void aHostNameAloneIsRefused() {
        assertThatThrownBy(() -> PodOrdinal.in(Map.of("HOSTNAME", "ip-10-0-1-17"), 0))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("POD_NAME");
    }

    @ParameterizedTest
    @ValueSource(strings = {"app-1024", "app-1022", "app", "app-7d9f8b6c5-x2x9z", "app-007", "3", "app-99999999999"})
    void aNameWithoutAUsableOrdinalIsRefused(String podName) {
        assertThatThrownBy(() -> Snowflake.builder()
                        .machineIds(MachineIds.podOrdinal(podName, 0))
                        .build())
                .isInstanceOf(ConfigurationException.class);
    }
}
