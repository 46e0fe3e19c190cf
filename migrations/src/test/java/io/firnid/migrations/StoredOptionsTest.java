package io.firnid.migrations;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.internal.spec.ChosenPace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.internal.state.StoredFields;
import io.firnid.migrations.internal.state.StoredOptions;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredOptionsTest {
    private static final RunOptions CHOSEN = RunOptions.DEFAULT
            .with(ChosenPace.NONE
                    .withLockTimeout(Duration.ofMillis(200))
                    .withOnlineLockTimeout(Duration.ofMillis(300))
                    .withPatience(Duration.ofMinutes(1))
                    .withMaxReplicaLag(Duration.ofSeconds(5))
                    .withRowsPerSecond(1000))
            .with(Flag.FIRE_TRIGGERS, true)
            .with(Flag.DROP_PUBLIC_IDS, true)
            .with(Flag.NARROW, true);

    @Test
    void theFieldsKeepTheirNamesAndUnits() {
        assertThat(StoredOptions.fields(CHOSEN.with(Flag.PREPARE_IF_LARGE, true), false))
                .isEqualTo(Map.of(
                        "LOCK_TIMEOUT", 200L,
                        "ONLINE_LOCK_TIMEOUT", 300L,
                        "PATIENCE", 60_000L,
                        "MAX_LAG", 5000L,
                        "ROWS_PER_SECOND", 1000L,
                        "FIRE_TRIGGERS", 1L,
                        "DROP_PUBLIC_IDS", 1L,
                        "NARROW", 1L));
        assertThat(StoredOptions.fields(CHOSEN, true))
                .containsKeys("CUTOVER_LOCK_TIMEOUT", "CUTOVER_ONLINE_LOCK_TIMEOUT", "CUTOVER_PATIENCE", "MAX_LAG");
        assertThat(StoredOptions.fields(RunOptions.DEFAULT, false)).isEmpty();
    }

    @Test
    void aPreparationGetsAllItsOptionsBackAndItsCutoverNoneOfItsWaits() {
        StoredFields stored = new StoredFields(StoredOptions.fields(CHOSEN, false).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, field -> field.getValue().toString())));

        assertThat(StoredOptions.withFlags(stored, RunOptions.DEFAULT).with(StoredOptions.pace(stored, false)))
                .isEqualTo(CHOSEN);
        assertThat(StoredOptions.pace(stored, true))
                .isEqualTo(
                        ChosenPace.NONE.withMaxReplicaLag(Duration.ofSeconds(5)).withRowsPerSecond(1000));
    }
}
