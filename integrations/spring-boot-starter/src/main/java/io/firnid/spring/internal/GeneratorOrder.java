package io.firnid.spring.internal;

import java.util.Set;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitializationDetector;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Starts the generator after the database is initialised, unless the application has put that off until Hibernate has
 * started. Hibernate needs the generator, so each would then wait for the other.
 */
public record GeneratorOrder(Environment environment) implements DependsOnDatabaseInitializationDetector {
    public static final String BEAN = "firnidSnowflake";

    @Override
    public Set<String> detect(ConfigurableListableBeanFactory beans) {
        boolean deferred = environment.getProperty("spring.jpa.defer-datasource-initialization", Boolean.class, false)
                && ClassUtils.isPresent("org.springframework.orm.jpa.JpaVendorAdapter", beans.getBeanClassLoader());
        return deferred || !beans.containsBeanDefinition(BEAN) ? Set.of() : Set.of(BEAN);
    }
}
