package io.firnid.zookeeper;

import static io.firnid.contract.Trial.eventually;
import static io.firnid.contract.Trial.printed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ConfigurationException;
import io.firnid.LeaseException;
import io.firnid.Snowflake;
import io.firnid.contract.Trial;
import io.firnid.contract.servers.Identity;
import io.firnid.contract.servers.Server;
import io.firnid.contract.servers.Servers;
import io.firnid.internal.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
@ExtendWith(Trial.Resolver.class)
class ZooKeeperSettingsTest {
    private static Identity trusted;
    private static Identity stranger;
    private static Server server;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        trusted = Identity.create(folder, "trusted");
        stranger = Identity.create(folder, "stranger");
        server = Servers.zooKeeper(trusted);
        eventually().until(() -> {
            node(tls("/ready")).build().close();
            return true;
        });
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static Map<String, Object> tls(String path) {
        return new HashMap<>(Map.of(
                "servers",
                "127.0.0.1:" + server.port() + path,
                "trust-store",
                trusted.certificate(),
                "keyStore",
                trusted.keyStore(),
                "key_store_password",
                Identity.PASSWORD));
    }

    private static Snowflake.Builder node(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>();
        settings.forEach((key, value) -> all.put("firnid.zookeeper." + key, value));
        return Settings.of(all).builder(null);
    }

    @Test
    void nodesLeaseOverMutualTlsAndEachPathIsAStoreOfItsOwn(Trial trial) {
        assertThat(List.of("/apps/shop", "/apps/shop/", "/apps/blog"))
                .map(path -> trial.startPatiently(node(tls(path)))
                        .status()
                        .machineId()
                        .orElseThrow())
                .containsExactly(0, 1, 0);
    }

    @ParameterizedTest
    @CsvSource({"trust-store", "keyStore"})
    void aCertificateThatTheOtherSideDoesNotTrustGetsNoLease(String setting) {
        Map<String, Object> settings = tls("");
        settings.put(setting, setting.equals("keyStore") ? stranger.keyStore() : stranger.certificate());

        assertThatThrownBy(node(settings)::build)
                .isInstanceOf(LeaseException.class)
                .hasMessageContaining("TLS settings")
                .satisfies(failure -> assertThat(printed(failure)).doesNotContain(Identity.PASSWORD));
    }

    @Test
    void recordsMadeWithAPasswordAreClosedToAnotherPasswordWhichIsNotPrinted(Trial trial) {
        Server plain = trial.keep(Servers.zooKeeper(null));
        Map<String, Object> settings = new HashMap<>(
                Map.of("servers", "127.0.0.1:" + plain.port(), "user", "shop", "password", "right-secret"));
        trial.startPatiently(node(settings));
        assertThat(trial.startPatiently(node(settings)).status().machineId()).hasValue(1);

        settings.put("password", "wrong-secret");

        assertThatThrownBy(node(settings)::build)
                .isInstanceOf(LeaseException.class)
                .hasMessageContainingAll("NoAuth", "Check the credentials")
                .satisfies(failure -> assertThat(printed(failure)).doesNotContain("-secret"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "servers            | shop:a-secret@127.0.0.1 | seems to hold credentials",
                "servers            | zk://127.0.0.1          | Use a list such as",
                "servers            | 127.0.0.1/a/../b        | Use a list such as",
                "servers            | ' '                     | firnid.zookeeper.servers is not set",
                "pasword            | a-secret                | The nearest is firnid.zookeeper.password",
                "password           | a-secret                | firnid.zookeeper.user is not",
                "user               | shop                    | firnid.zookeeper.password is not",
                "key-store-password | a-secret                | is set twice",
                "key_store_password | a-secret                | cannot be opened",
                "keyStore           | pasted-secret           | is not the path of a file",
                "tls                | false                   | a key store or trust store is set"
            })
    void aWrongSettingIsNamedBeforeAnyConnectionAndNoSecretIsPrinted(String key, String value, String message) {
        Map<String, Object> settings = tls("");
        settings.put(key, value);

        assertThatThrownBy(() -> node(settings))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message)
                .satisfies(failure -> assertThat(printed(failure)).doesNotContain("-secret"));
    }
}
