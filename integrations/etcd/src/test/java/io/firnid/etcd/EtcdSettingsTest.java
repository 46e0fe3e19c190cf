package io.firnid.etcd;

import static io.firnid.contract.Trial.SHORT;
import static io.firnid.contract.Trial.eventually;
import static io.firnid.contract.Trial.firstId;
import static io.firnid.contract.Trial.printed;
import static io.firnid.etcd.EtcdContractTest.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etcd.jetcd.Auth;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.auth.Permission;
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
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
@ExtendWith(Trial.Resolver.class)
class EtcdSettingsTest {
    private static Identity trusted;
    private static Identity stranger;

    @AutoClose
    private static Server secure;

    @AutoClose
    private static Server guarded;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        guarded = Servers.etcd(null);
        trusted = Identity.create(folder, "trusted");
        stranger = Identity.create(folder, "stranger");
        secure = Servers.etcd(trusted);
        try (Client admin =
                Client.builder().endpoints("http://127.0.0.1:" + guarded.port()).build()) {
            Auth auth = admin.getAuthClient();
            for (String name : List.of("root", "shop", "guest")) {
                auth.roleAdd(bytes(name)).get();
                auth.userAdd(bytes(name), bytes(name + "-secret")).get();
                auth.userGrantRole(bytes(name), bytes(name)).get();
            }
            auth.roleGrantPermission(bytes("shop"), bytes("/firnid/"), bytes("/firnid0"), Permission.Type.READWRITE)
                    .get();
            Trial.warmUp(EtcdLeases.in(admin));
            auth.authEnable().get();
        }
    }

    private static Map<String, Object> tls() {
        return new HashMap<>(Map.of(
                "endpoints", "https://127.0.0.1:" + secure.port(),
                "ca-file", trusted.certificate(),
                "certFile", trusted.certificate(),
                "key_file", trusted.key()));
    }

    private static Map<String, Object> login(String user, String password) {
        return Map.of("endpoints", "127.0.0.1:" + guarded.port(), "user", user, "password", password);
    }

    private static Snowflake.Builder node(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>();
        settings.forEach((key, value) -> all.put("firnid.etcd." + key, value));
        return Settings.of(all).builder(null);
    }

    @Test
    void aNodeLeasesOverMutualTls(Trial trial) {
        assertThat(trial.startPatiently(node(tls())).status().ready()).isTrue();
    }

    @Test
    void aServerThatTheNodeDoesNotTrustIsRefused() {
        Map<String, Object> settings = tls();
        settings.put("ca-file", stranger.certificate());

        assertThatThrownBy(node(settings)::build)
                .isInstanceOf(LeaseException.class)
                .hasMessageContaining("TLS settings");
    }

    @Test
    void aNodeThatTheServerDoesNotTrustGetsNoLease() {
        Map<String, Object> settings = tls();
        settings.putAll(Map.of("certFile", stranger.certificate(), "key_file", stranger.key()));

        assertThatThrownBy(node(settings)::build)
                .isInstanceOf(LeaseException.class)
                .hasMessageContaining("TLS settings");
    }

    @Test
    @ResourceLock("guarded")
    void aUserWithRightsToThePrefixAloneLeasesAndLogsInAgainAfterARestart(Trial trial) {
        Snowflake ids = trial.startPatiently(node(login("shop", "shop-secret")).leaseDuration(SHORT));
        long before = firstId(ids);

        guarded.stop();
        eventually().until(() -> !ids.status().ready());
        guarded.resume();

        assertThat(firstId(ids)).isGreaterThan(before);
    }

    @ParameterizedTest
    @CsvSource({"shop, wrong-secret, authentication failed", "guest, guest-secret, permission denied"})
    @ResourceLock(value = "guarded", mode = ResourceAccessMode.READ)
    void aRefusedLoginIsNamedAndItsPasswordIsNotPrinted(String user, String password, String reason) {
        assertThatThrownBy(node(login(user, password))::build)
                .isInstanceOf(LeaseException.class)
                .hasMessageContainingAll(reason, "Check the user and password")
                .satisfies(failure -> assertThat(printed(failure)).doesNotContain(password));
    }

    @Test
    void aKeyInAnotherFormIsNamedWithTheCommandThatConvertsIt() {
        Map<String, Object> settings = tls();
        settings.put("key_file", trusted.keyStore());

        assertThatThrownBy(() -> node(settings))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("openssl pkcs8");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "endpoints | https://shop:a-secret@127.0.0.1 | seems to hold credentials",
                "endpoints | etcd://127.0.0.1                | Use a list such as",
                "endpoints | http://127.0.0.1                | Use https:// for all",
                "endpoints | ' '                             | firnid.etcd.endpoints is not set",
                "endpoint  | 127.0.0.1                       | The nearest is firnid.etcd.endpoints",
                "password  | a-secret                        | firnid.etcd.user is not",
                "key_file  | ' '                             | firnid.etcd.key-file is not",
                "key_file  | pasted-secret                   | is not the path of a file"
            })
    void aWrongSettingIsNamedBeforeAnyConnectionAndNoSecretIsPrinted(String key, String value, String message) {
        Map<String, Object> settings = tls();
        settings.put(key, value);

        assertThatThrownBy(() -> node(settings))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message)
                .satisfies(failure -> assertThat(printed(failure)).doesNotContain("-secret"));
    }
}
