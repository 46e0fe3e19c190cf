package io.firnid.liquibase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.IdParts;
import io.firnid.Layout;
import io.firnid.Snowflake;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

class SpringBootTest {
    @EnableAutoConfiguration
    static class Shop {}

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private ConfigurableApplicationContext start(String... properties) {
        return new SpringApplicationBuilder(Shop.class)
                .properties(
                        "spring.main.banner-mode=off",
                        "logging.level.root=off",
                        "spring.datasource.url=" + database.url(),
                        "spring.datasource.username=" + database.user(),
                        "spring.datasource.password=" + database.password(),
                        "firnid.layout=datacenters",
                        "firnid.namespace=shop",
                        "firnid.region=eu-west",
                        "firnid.regions.eu-west=3")
                .properties(properties)
                .run();
    }

    @Test
    void theChangeTakesTheApplicationsLayoutAndItsGeneratorFollowsTheOldRows() {
        try (ConfigurableApplicationContext shop = start("spring.liquibase.parameters.own=kept")) {
            long key = database.number("SELECT id FROM orders");
            assertThat(Layout.DATACENTERS.decode(key))
                    .isEqualTo(new IdParts(Instant.parse("2021-06-01T00:00:00Z"), 3, 31, 0));
            assertThat(database.text("SELECT column_default FROM information_schema.columns"
                            + " WHERE table_name = 'orders' AND column_name = 'id'"))
                    .contains("'shop'");
            assertThat(shop.getBean(Snowflake.class).nextId()).isGreaterThan(key);
        }
    }

    @Test
    void aStartCutsOverWhatWasPreparedUnderTheReleaseBefore() throws SQLException {
        assertThatThrownBy(() -> start("spring.liquibase.parameters.rows=0")).hasStackTraceContaining("firnid prepare");
        try (Connection connection = database.connect()) {
            Migrator.on(connection)
                    .layout(Layout.DATACENTERS)
                    .namespace("shop")
                    .datacenter(3)
                    .prepare(Rekey.fromClasspath(getClass(), "db/changelog/keys.yaml"), Progress.NONE);
        }
        start("spring.liquibase.parameters.rows=0").close();
        assertThat(Layout.DATACENTERS.decode(database.number("SELECT id FROM orders")))
                .isEqualTo(new IdParts(Instant.parse("2021-06-01T00:00:00Z"), 3, 31, 0));
    }

    @Test
    void aParameterThatContradictsTheApplicationStopsItsStart() {
        assertThatThrownBy(() -> start("spring.liquibase.parameters.firnid.namespace=other"))
                .hasStackTraceContaining("Remove the firnid.* parameters");
        assertThat(database.text("SELECT to_regclass('orders')")).isEqualTo("null");
    }
}
