package io.firnid.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.jayway.jsonpath.JsonPath;
import io.firnid.internal.Settings;
import io.firnid.spring.internal.EnvironmentSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

class SettingsTest {
    private static Map<String, String> read(Map<String, Object> variables, Map<String, Object> file) {
        StandardEnvironment environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
        environment.getPropertySources().addLast(new MapPropertySource("file", file));
        return EnvironmentSettings.read(environment).asMap();
    }

    @ParameterizedTest
    @ValueSource(strings = {"firnid.lease-duration", "firnid.leaseDuration", "firnid.lease_duration"})
    void everySpellingOfAPropertyIsRead(String key) {
        assertThat(read(Map.of(), Map.of(key, " PT45S "))).isEqualTo(Map.of("firnid.lease-duration", "PT45S"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"FIRNID_LEASE_DURATION", "FIRNID_LEASEDURATION"})
    void aVariableOverridesTheFile(String variable) {
        assertThat(read(Map.of(variable, "10s"), Map.of("firnid.lease-duration", "45s")))
                .isEqualTo(Map.of("firnid.lease-duration", "10s"));
    }

    @Test
    void regionsAndPlaceholdersComeFromVariablesToo() {
        assertThat(read(
                        Map.of("FIRNID_REGIONS_EU_WEST", "2", "ZONE", "eu-west"),
                        Map.of("firnid.regions.eu-west", 1, "firnid.regions[us-east]", 3, "firnid.region", "${ZONE}")))
                .isEqualTo(Map.of(
                        "firnid.regions.eu-west", "2", "firnid.regions.us-east", "3", "firnid.region", "eu-west"));
    }

    @Test
    void aMisspeltPropertyIsRefusedAndAMisspeltVariableIsReported() {
        assertThatThrownBy(() -> read(Map.of(), Map.of("firnid.lease-duraton", "1s")))
                .hasMessageContaining("The nearest is firnid.lease-duration");

        List<String> reported = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger(Settings.class.getName());
        logger.setFilter(entry -> !reported.add(List.of(entry.getParameters()).toString()));
        try {
            assertThat(read(Map.of("FIRNID_MACHIN_ID", "1"), Map.of())).isEmpty();
        } finally {
            logger.setFilter(null);
        }
        assertThat(reported).singleElement().asString().contains("FIRNID_MACHIN_ID", "firnid.machine-id");
    }

    @Test
    void yamlMayHaveAListOfServersAndUnquotedDatesAndNumbers() throws IOException {
        StandardEnvironment environment = new StandardEnvironment();
        new YamlPropertySourceLoader()
                .load("file", new ByteArrayResource("""
                firnid:
                  epoch: 1990-01-01
                  machine-id: 7
                  read-only: no
                  secrets: {1: retired}
                  etcd:
                    endpoints:
                      - etcd1:2379
                      - ${second:etcd2}:2379
                """.getBytes(UTF_8)))
                .forEach(environment.getPropertySources()::addLast);

        assertThat(EnvironmentSettings.read(environment).asMap())
                .isEqualTo(Map.of(
                        "firnid.epoch",
                        "1990-01-01",
                        "firnid.machine-id",
                        "7",
                        "firnid.read-only",
                        "false",
                        "firnid.secrets.1",
                        "retired",
                        "firnid.etcd.endpoints",
                        "etcd1:2379,etcd2:2379"));
    }

    @Test
    void aRegionThatEndsInANumberIsNoList() {
        assertThat(read(Map.of("FIRNID_REGIONS_EU_1", "2"), Map.of())).isEqualTo(Map.of("firnid.regions.eu-1", "2"));
    }

    @Test
    void aListIsTakenWholeFromOneSource() {
        assertThat(read(
                        Map.of("FIRNID_ZOOKEEPER_SERVERS", "zk9"),
                        Map.of("firnid.zookeeper.servers[0]", "zk1", "firnid.zookeeper.servers[1]", "zk2")))
                .isEqualTo(Map.of("firnid.zookeeper.servers", "zk9"));
    }

    @Test
    void whatTheIdeOffersIsAccepted() throws IOException {
        var metadata = JsonPath.parse(Path.of("src/main/resources/META-INF/spring-configuration-metadata.json")
                .toFile());
        List<Map<String, Object>> properties = metadata.read("properties");
        assertThat(properties).hasSizeGreaterThan(10).allSatisfy(property -> {
            String key = property.get("name") + (property.get("type").toString().contains("Map") ? ".x" : "");
            assertThatCode(() -> Settings.of(Map.of(key, "1"))).doesNotThrowAnyException();
        });
        List<String> layouts = metadata.read("hints[?(@.name == 'firnid.layout')].values[*].value");
        assertThat(layouts)
                .map(name -> Settings.of(Map.of("firnid.layout", name)).layout())
                .hasSize(4)
                .doesNotHaveDuplicates();
    }
}
