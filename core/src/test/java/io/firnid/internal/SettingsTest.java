package io.firnid.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ConfigurationException;
import io.firnid.IdParts;
import io.firnid.Layout;
import io.firnid.Snowflake;
import io.firnid.testkit.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final Instant YEAR_1990 = Instant.parse("1990-01-01T00:00:00Z");

    private static Settings settings(String pairs) {
        Map<String, String> map = new HashMap<>();
        for (String pair : pairs.split(";", -1)) {
            map.put("firnid." + pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return Settings.of(map);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"30s", "PT30S", "pt30s", " 30 S ", "30000ms", "0.5m", "30.000s", "30 seconds", "\u00a030s\r"})
    void aDurationIsReadHoweverItIsTyped(String text) {
        assertThat(UserText.duration("it", text)).isEqualTo(Duration.ofSeconds(30));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1990-01-01",
                "1990-01-01t00:00:00z",
                "1990-01-01 01:00:00+01:00",
                "1990-01-01 00:00:00+00",
                "1990-01-01 00:00:00 UTC",
                "1989-12-31 19:00:00 -0500",
                " 631152000000 "
            })
    void anEpochIsADateOrAnInstant(String text) {
        assertThat(settings("EPOCH=" + text).layout()).isEqualTo(Layout.DEFAULT.withEpoch(YEAR_1990));
    }

    /** This module's class path has no PostgreSQL store, like a shaded jar that has lost its service files. */
    @Test
    void aFixedMachineIdBesidePostgresIsNotLeftUnpinnedForWantOfTheStore() {
        try (TestDatabase database = TestDatabase.create()) {
            assertThatThrownBy(() -> Snowflake.builder(Map.of("firnid.machine-id", "7"), database.dataSource()))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContainingAll("firnid-jdbc", "META-INF/services");
        }
    }

    @Test
    void aDateThatYamlHasAlreadyParsedIsAnEpochToo() {
        assertThat(Settings.of(Map.of("firnid.epoch", Date.from(YEAR_1990), "other", "ignored"))
                        .layout()
                        .epoch())
                .isEqualTo(YEAR_1990);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lease-duraton=30s | nearest is firnid.lease-duration",
                "lease-duration=30 | with its unit",
                "machine-id=1;lease-duration=2d | lease duration cannot be",
                "clock-policy=skip | [refuse, wait, hold]",
                "epoch=01/02/2024 | firnid.epoch cannot be",
                "epoch=2000-01-01T00:00:00 | with its offset",
                "layout=default@1990-01-01;epoch=1991-01-01 | Remove one",
                "machine-id=1;machineId=2 | set twice",
                "machine-id=seven | a number, or ordinal",
                "machine-id=1;machine-id-offset=2 | only to firnid.machine-id=ordinal",
                "store=none | Set firnid.machine-id",
                "store=file;machine-id=1 | firnid.state-file",
                "postgres.url=x | There is no setting",
                "redis.url=x | There is no setting",
                "store=redis | No store named",
                "etcd.endpoints=x;zookeeper.servers=y | Choose one",
                "namespace=a/b | firnid.namespace cannot be",
                "layout=datacenters;region=eu | firnid.regions.<name>",
                "layout=datacenters;regions.eu=1 | region is not set",
                "layout=datacenters;region=eu;regions.eu=1;regions.us=1 | both have the number 1",
                "region=eu;regions.eu=1 | 0 datacenter bits"
            })
    void aBadSettingIsRefusedWithItsRemedy(String pairs, String message) {
        assertThatThrownBy(() -> settings(pairs).builder(null).build())
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message);
    }

    @Test
    void settingsInAnySpellingBuildAGenerator(@TempDir Path folder) {
        Settings settings = settings(
                "Layout= DataCenters ;machine_id= 3;region=EU;regions.Eu=9;clockPolicy=Hold;epoch= ;state.file="
                        + folder.resolve("s"));
        try (Snowflake ids = settings.builder(null).build()) {
            assertThat(ids.layout().decode(ids.nextId()))
                    .extracting(IdParts::datacenter, IdParts::machine)
                    .containsExactly(9, 3);
        }
        assertThat(folder.resolve("s")).isNotEmptyFile();
        Settings handedOn = Settings.of(settings.identity());
        assertThat(handedOn.layout()).isEqualTo(Layout.DATACENTERS);
        assertThat(handedOn.datacenter()).isEqualTo(9);
    }

    @Test
    void aBuildsVersionPropertyIsNotAMisspeltSetting() {
        assertThat(settings("version=0.1.0").asMap()).isEmpty();
    }

    @Test
    void quotedTextIsShortAndOnOneLine() {
        assertThat(UserText.quote("a\nb" + "c".repeat(1000)))
                .startsWith("\"a\\u000ab")
                .hasSizeLessThan(100);
    }

    @Test
    void thePublicEntryPointReadsPropertiesWithTheirDefaults() {
        Properties defaults = new Properties();
        defaults.putAll(Map.of("firnid.layout", "javascript", "firnid.machine-id", "1"));
        Properties settings = new Properties(defaults);
        settings.putAll(Map.of("firnid.machine-id", 7, "server.port", "8080"));
        try (Snowflake ids = Snowflake.builder(settings, null).build()) {
            assertThat(ids.layout()).isEqualTo(Layout.JAVASCRIPT);
            assertThat(ids.layout().decode(ids.nextId()).machine()).isEqualTo(7);
        }
        defaults.put("firnid.layot", "default");
        assertThatThrownBy(() -> Snowflake.builder(settings, null))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("The nearest is firnid.layout");
    }
}
