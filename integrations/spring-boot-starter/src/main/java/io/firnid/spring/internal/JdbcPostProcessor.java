package io.firnid.spring.internal;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;

/** Lets the template beans, and so the {@code JdbcClient} built on them, take public IDs as parameters. */
final class JdbcPostProcessor implements BeanPostProcessor {
    /** A subclass, such as a test's mock, would not survive being copied. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean.getClass() == JdbcTemplate.class) {
            return new PublicIdJdbcTemplate((JdbcTemplate) bean);
        }
        if (bean.getClass() == NamedParameterJdbcTemplate.class
                && bean instanceof NamedParameterJdbcTemplate named
                && named.getJdbcOperations().getClass() == JdbcTemplate.class) {
            NamedParameterJdbcTemplate copy =
                    new NamedParameterJdbcTemplate(new PublicIdJdbcTemplate(named.getJdbcTemplate()));
            copy.setCacheLimit(named.getCacheLimit());
            return copy;
        }
        return bean;
    }
}
