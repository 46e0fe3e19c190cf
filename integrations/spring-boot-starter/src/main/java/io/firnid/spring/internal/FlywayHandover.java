package io.firnid.spring.internal;

import io.firnid.ConfigurationException;
import io.firnid.internal.Settings;
import java.util.HashMap;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.Configuration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Gives every Flyway bean the application's layout as placeholders, since migrations run before the generator exists. */
record FlywayHandover(ObjectProvider<Settings> settings) implements BeanPostProcessor {
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (!(bean instanceof Flyway flyway)) {
            return bean;
        }
        Configuration configuration = flyway.getConfiguration();
        Map<String, String> identity = settings.getObject().identity();
        Map<String, String> placeholders = new HashMap<>(identity);
        placeholders.putAll(configuration.getPlaceholders());
        Map<String, String> seenByMigrations =
                Settings.ofPlaceholders(placeholders).identity();
        if (!seenByMigrations.equals(identity)) {
            throw new ConfigurationException("Flyway's placeholders say " + seenByMigrations
                    + ", but the application's properties say " + identity
                    + ". Remove the firnid.* placeholders; the starter sets them.");
        }
        // A subclass, such as a test's mock, would not survive being copied.
        return bean.getClass() != Flyway.class
                ? bean
                : Flyway.configure(configuration.getClassLoader())
                        .configuration(configuration)
                        .placeholders(placeholders)
                        .load();
    }
}
