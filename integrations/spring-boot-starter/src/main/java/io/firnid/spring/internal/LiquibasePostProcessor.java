package io.firnid.spring.internal;

import io.firnid.internal.Settings;
import java.util.HashMap;
import java.util.Map;
import liquibase.integration.spring.SpringLiquibase;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Gives every Liquibase bean the application's layout as changelog parameters, before the bean runs its changelog. */
record LiquibasePostProcessor(ObjectProvider<Settings> settings) implements BeanPostProcessor {
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof SpringLiquibase liquibase) {
            Map<String, String> own = new HashMap<>();
            // The parameters have a setter, but no getter.
            if (new DirectFieldAccessor(liquibase).getPropertyValue("parameters") instanceof Map<?, ?> given) {
                given.forEach((key, value) -> own.put((String) key, (String) value));
            }
            liquibase.setChangeLogParameters(
                    MigrationSettings.joined(settings.getObject(), "Liquibase", "parameters", own));
        }
        return bean;
    }
}
