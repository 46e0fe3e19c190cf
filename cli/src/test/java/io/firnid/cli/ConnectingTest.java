package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.testkit.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;
import picocli.CommandLine.Command;

class ConnectingTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "postgres://ann:p%40ss+w@db:6432/shop|db:6432/shop|ann|p@ss+w",
                " POSTGRESQL://ann:p@ss@db/my%20shop |db:7777/my shop|ann|p@ss",
                "jdbc:postgresql://a,[::1]:1/shop?user=ann@corp&password=a+b%26|a:7777,[::1]:1/shop|ann@corp|a b&",
                "jdbc:postgresql:shop|envhost:7777/shop|envuser|envpass",
                "postgres:///?host=db&port=1&dbname=shop|db:1/shop|envuser|envpass",
                "|envhost:7777/envdb|envuser|envpass"
            })
    void theUrlComesFirstAndTheVariablesFillItsGaps(String url, String place, String user, String password) {
        Address address = Address.of(
                url,
                Map.of(
                        "PGHOST",
                        "envhost",
                        "PGPORT",
                        "7777",
                        "PGDATABASE",
                        "envdb",
                        "PGUSER",
                        "envuser",
                        "PGPASSWORD",
                        "envpass",
                        "PGSSLMODE",
                        "verify-full"));
        assertThat(address).hasToString(place);
        assertThat(address.settings())
                .containsAllEntriesOf(Map.of("user", user, "password", password, "sslmode", "verify-full"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://ann:hunter2@db/shop",
                "postgres://ann:hunter2/x@db/shop",
                "postgres://ann:12?hunter2@db/shop",
                "postgres://ann:hunter2%zz@db/shop",
                "postgres://ann:hunter2",
                "host=db password=hunter2",
                ""
            })
    void aUrlThatCannotBeReadIsNotQuoted(String url) {
        assertThatThrownBy(() -> Address.of(url, Map.of()))
                .hasMessageContaining("postgres://user@host")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void noDatabaseIsGuessed() {
        assertThatThrownBy(() -> Address.of(null, Map.of())).hasMessageContaining("--url");
        assertThatThrownBy(() -> Address.of(null, Map.of("PGSERVICE", "live", "PGDATABASE", "shop")))
                .hasMessageContaining("PGSERVICE");
        assertThatThrownBy(() -> Address.of(null, Map.of("PGHOST", "/nowhere"))).hasMessageContaining("Unix socket");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "install postgres://ann:hunter2@db/shop",
                "install --uri=jdbc:postgresql://db/shop?password=hunter2&ssl=true",
                "install --pasword=hunter2",
                "install --pass hunter2",
                "--password hunter2 install",
                "decode postgres://ann:hunter2@db/shop",
                "decode --layout postgres://ann:hunter2@db/shop 1",
                "decode postgres://ann:hunter2-and-so-long-that-a-message-cuts-it-short-before-it-ever-reaches-the-host@db/shop"
            })
    void aMisplacedPasswordIsNotRepeated(String arguments) {
        assertThat(Run.of(arguments.split(" ")).refusal()).doesNotContain("hunter2");
    }

    @Test
    void aFailedConnectionNamesThePlaceButNotThePassword() {
        try (TestDatabase database = TestDatabase.create()) {
            assertThat(Run.of("install", "--url", database.url() + "?user=nobody&password=hunter2")
                            .refusal())
                    .contains("Cannot connect", database.name(), "nobody")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void aPasswordIsNeverAskedForWhereItWouldBeEchoed() {
        try (TestDatabase database = TestDatabase.create()) {
            assertThat(Run.on(database, "install", "--password").refusal()).contains("only on a terminal");
            assertThat(Run.on(database, "install", "--password", database.password())
                            .ok())
                    .contains("up to date");
        }
    }

    @Test
    void anOwnerInstallsForARoleThatMayNot() {
        try (TestDatabase database = TestDatabase.create()) {
            PGSimpleDataSource role = database.createRole();
            String url = database.url()
                    .replace("jdbc:postgresql://", "postgres://" + role.getUser() + ":" + role.getPassword() + "@");
            assertThat(Run.of("install", "--url", url).refusal()).contains("may not install");
            assertThat(Run.on(database, "install").ok()).contains("up to date");
            assertThat(Run.of("leases", "--url", url).ok()).contains("No machine ID is leased");
        }
    }

    @Test
    void thePrintedSchemaInstalls() {
        try (TestDatabase database = TestDatabase.create()) {
            database.execute(Run.of("install", "--print-sql").ok());
            assertThat(database.number("SELECT count(*) FROM firnid.schema_version"))
                    .isOne();
        }
    }

    @Test
    void aMisspeltCommandGetsASuggestionAndEveryCommandHasExamples() {
        assertThat(Run.of("decod").refusal()).contains("Did you mean decode?");
        assertThat(Run.of("--json").status()).isEqualTo(Firnid.MISUSED);
        assertThat(Run.of().ok()).contains("migrate", "decode");
        for (Class<?> command : Firnid.class.getAnnotation(Command.class).subcommands()) {
            String name = command.getAnnotation(Command.class).name();
            if (!name.equals("help")) {
                assertThat(Run.of(name, "--help").ok()).contains("Examples:", "  firnid " + name);
            }
        }
    }
}
