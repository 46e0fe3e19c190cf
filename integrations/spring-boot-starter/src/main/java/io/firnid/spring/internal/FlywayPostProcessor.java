package io.firnid.spring.internal;

import io.firnid.internal.Settings;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.Configuration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Gives every Flyway bean the application's layout as placeholders. */
record FlywayPostProcessor(ObjectProvider<Settings> settings) implements BeanPostProcessor {
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (!(bean instanceof Flyway flyway)) {
            return bean;
        }
        Configuration configuration = flyway.getConfiguration();
        Map<String, String> placeholders = MigrationSettings.joined(
                settings.getObject(), "Flyway", "placeholders", configuration.getPlaceholders());
        // A subclass, such as a test's mock, would not survive being copied.
        return bean.getClass() != Flyway.class
                ? bean
                : Flyway.configure(configuration.getClassLoader())
                        .configuration(configuration)
                        .placeholders(placeholders)
                        .load();
    }
}
