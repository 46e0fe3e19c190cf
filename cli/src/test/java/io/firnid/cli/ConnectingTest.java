package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

class ConnectingTest {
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
    void aMisspeltCommandGetsASuggestion() {
        assertThat(Run.of("decod").refusal()).contains("Did you mean decode?");
        assertThat(Run.of("--json").status()).isEqualTo(Firnid.USAGE_ERROR);
        assertThat(Run.of().ok()).contains("migrate", "decode");
    }
}
