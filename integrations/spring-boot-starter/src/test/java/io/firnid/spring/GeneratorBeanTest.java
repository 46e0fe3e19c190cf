package io.firnid.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.SnowflakeListener;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.jdbc.ShortKeys;
import io.firnid.testkit.TestDatabase;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.jdbc.init.DataSourceScriptDatabaseInitializer;
import org.springframework.boot.sql.init.DatabaseInitializationMode;
import org.springframework.boot.sql.init.DatabaseInitializationSettings;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class GeneratorBeanTest {
    private final TestDatabase database = TestDatabase.create();
    private final ApplicationContextRunner bare =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(FirnidAutoConfiguration.class));
    private final ApplicationContextRunner runner = bare.withBean("main", DataSource.class, database::dataSource);

    @AfterEach
    void drop() {
        database.close();
    }

    private static long firnidSchemas(TestDatabase in) {
        return in.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'firnid'");
    }

    static class SeparateLeases {
        @Bean(defaultCandidate = false)
        @LeaseDataSource
        DataSource leases(@Value("${leases.url}") String url) {
            return DataSourceBuilder.create().url(url).build();
        }
    }

    @Test
    void leasesCanHaveADataSourceOfTheirOwn() {
        try (TestDatabase store = TestDatabase.create()) {
            String url = store.url() + "?user=" + store.user() + "&password="
                    + URLEncoder.encode(store.password(), StandardCharsets.UTF_8);
            runner.withPropertyValues("leases.url=" + url)
                    .withUserConfiguration(SeparateLeases.class)
                    .run(context -> {
                        assertThat(context.getBean(Snowflake.class).nextId()).isPositive();
                        assertThat(firnidSchemas(store)).isOne();
                        assertThat(firnidSchemas(database)).isZero();
                    });
        }
    }

    @Test
    void shortKeysAreOpenedOnlyWhenAskedFor() {
        runner.run(context -> {
            assertThat(context.getBeanFactory().containsSingleton("firnidShortKeys"))
                    .isFalse();
            assertThat(context.getBean(ShortKeys.class).space("links").next()).hasSize(7);
        });
    }

    @Test
    void severalDataSourcesAreNeverGuessedBetween() {
        runner.withBean("other", DataSource.class, database::dataSource)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("@LeaseDataSource"));
    }

    @Test
    void theGeneratorWaitsForDatabaseInitialisationThatNothingElseOrders() {
        List<String> order = new CopyOnWriteArrayList<>();
        DatabaseInitializationSettings none = new DatabaseInitializationSettings();
        none.setMode(DatabaseInitializationMode.NEVER);
        runner.withBean("early", String.class, () -> "", definition -> definition.setDependsOn("firnidSnowflake"))
                .withBean(SnowflakeListener.class, () -> new SnowflakeListener() {
                    @Override
                    public void leaseAcquired(int machineId) {
                        order.add("lease");
                    }
                })
                .withBean(DataSourceScriptDatabaseInitializer.class, () -> {
                    order.add("initialisation");
                    return new DataSourceScriptDatabaseInitializer(database.dataSource(), none);
                })
                .run(context -> assertThat(order).containsExactly("initialisation", "lease"));
    }

    @Test
    void anotherDatabaseIsToldWhatToSetAndThenWorks() {
        var hsql = bare.withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:hsqldb:mem:starter"));
        hsql.run(context -> assertThat(context).getFailure().hasMessageContainingAll("HSQL", "firnid.machine-id"));
        hsql.withPropertyValues("firnid.machine-id=5")
                .run(context -> assertThat(
                                context.getBean(Snowflake.class).status().machineId())
                        .hasValue(5));
    }

    @Test
    void aLayoutOtherThanTheDatabasesIsRefusedWhateverTheStore() throws SQLException {
        try (Connection connection = database.connect()) {
            FirnidSchema.install(connection);
        }
        database.execute("SELECT firnid.use_layout('default', '2010-01-01Z', 41, 0, 10, 12)");
        runner.withPropertyValues("firnid.store=none", "firnid.machine-id=5")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("2010-01-01"));
    }

    @Test
    void theApplicationsOwnGeneratorWins() {
        runner.withBean(
                        Snowflake.class,
                        () -> Snowflake.builder()
                                .machineIds(MachineIds.fixed(9))
                                .build())
                .run(context -> assertThat(
                                context.getBean(Snowflake.class).status().machineId())
                        .hasValue(9));
        assertThat(firnidSchemas(database)).isZero();
    }

    @ImportAutoConfiguration(FirnidAutoConfiguration.class)
    static class WithoutDatabase {}

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aRefusalAtStartUpIsShownAsItsMessageAlone(CapturedOutput output) {
        assertThatThrownBy(
                        () -> Applications.on(database, WithoutDatabase.class).run("--firnid.machin-id=1"))
                .hasMessageContaining("machin-id");
        assertThat(output.getAll())
                .contains("APPLICATION FAILED TO START", "The nearest is firnid.machine-id")
                .doesNotContain("\tat ");
    }
}
