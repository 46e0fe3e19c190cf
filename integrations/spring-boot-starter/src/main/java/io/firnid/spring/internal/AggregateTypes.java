package io.firnid.spring.internal;

import io.firnid.PublicId;
import java.util.Set;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.data.jdbc.core.convert.JdbcCustomConversions;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.mapping.model.SimpleTypeHolder;

/** Tells Spring Data JDBC that a {@link PublicId} is a column's value, and not a child entity with a table of its own. */
record AggregateTypes(ObjectProvider<JdbcCustomConversions> conversions) implements BeanPostProcessor {
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof JdbcMappingContext mappings) {
            // Among several sets of conversions there is no telling which one this context was given.
            conversions.ifUnique(given -> mappings.setSimpleTypeHolder(
                    new SimpleTypeHolder(Set.of(PublicId.class), given.getSimpleTypeHolder())));
        }
        return bean;
    }
}
