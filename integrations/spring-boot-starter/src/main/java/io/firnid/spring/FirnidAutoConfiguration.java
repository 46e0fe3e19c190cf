package io.firnid.spring;

import io.firnid.ConfigurationException;
import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.SnowflakeListener;
import io.firnid.internal.Settings;
import io.firnid.jdbc.ShortKeys;
import io.firnid.jdbc.internal.RecordedLayout;
import io.firnid.spring.internal.EnvironmentSettings;
import io.firnid.spring.internal.GeneratorOrder;
import io.firnid.spring.internal.MonitoringConfiguration;
import io.firnid.spring.internal.PersistenceConfiguration;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.sql.init.dependency.DatabaseInitializationDependencyConfigurer;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.SpringProperties;
import org.springframework.core.env.Environment;

/**
 * Makes the application's {@link Snowflake} from the {@code firnid.*} properties, after migrations have run, and hands
 * it to Hibernate, Spring Data JDBC, Micrometer and the health endpoint. Name it only to exclude it.
 */
@AutoConfiguration
@Import({DatabaseInitializationDependencyConfigurer.class, PersistenceConfiguration.class, MonitoringConfiguration.class
})
public final class FirnidAutoConfiguration {
    FirnidAutoConfiguration() {}

    @Bean
    Settings firnidSettings(Environment environment) {
        return EnvironmentSettings.read(environment);
    }

    /** Lazy, since it holds a connection that few applications need. */
    @Bean
    @Lazy
    @ConditionalOnMissingBean
    @DependsOnDatabaseInitialization
    ShortKeys firnidShortKeys(DataSource dataSource) {
        return ShortKeys.open(dataSource);
    }

    @Bean(GeneratorOrder.BEAN)
    @ConditionalOnMissingBean
    Snowflake firnidSnowflake(
            Settings settings,
            ObjectProvider<DataSource> dataSources,
            @LeaseDataSource ObjectProvider<DataSource> leaseDataSource,
            ObjectProvider<SnowflakeListener> listeners) {
        if (isTrainingRun()) {
            return Snowflake.builder()
                    .layout(settings.layout())
                    .namespace(settings.namespace())
                    .machineIds(MachineIds.readOnly())
                    .build();
        }
        DataSource main = dataSources.getIfUnique();
        DataSource leases = leaseDataSource.getIfAvailable();
        boolean needsDatabase = !settings.readOnly() && settings.store().equals("postgres");
        if (main != null) {
            RecordedLayout.require(main, settings.namespace(), settings.layout());
        } else if (leases == null
                && needsDatabase
                && dataSources.stream().findAny().isPresent()) {
            throw new ConfigurationException("There are several DataSource beans, and machine IDs must come from one. "
                    + "Mark it with @LeaseDataSource or @Primary.");
        }
        Snowflake.Builder builder = settings.builder(leases != null ? leases : main);
        listeners.orderedStream().forEach(builder::addListener);
        return builder.build();
    }

    /** Such a run halts the JVM once the beans are made. It may have no database, and could not release a lease. */
    private static boolean isTrainingRun() {
        return DefaultLifecycleProcessor.ON_REFRESH_VALUE.equalsIgnoreCase(
                SpringProperties.getProperty(DefaultLifecycleProcessor.EXIT_PROPERTY_NAME));
    }
}
