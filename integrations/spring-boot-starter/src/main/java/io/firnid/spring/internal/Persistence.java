package io.firnid.spring.internal;

import io.firnid.Snowflake;
import io.firnid.internal.Settings;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;

/** Connects whichever of Hibernate, Flyway and Spring Data JDBC the application has. */
@Configuration(proxyBeanMethods = false)
public final class Persistence {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {"org.hibernate.SessionFactory", "org.springframework.orm.jpa.JpaVendorAdapter"})
    static final class WithHibernate {
        private WithHibernate() {}

        @Bean
        static HibernateHandover firnidHibernateHandover(ConfigurableListableBeanFactory beans) {
            return new HibernateHandover(beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.flywaydb.core.Flyway")
    static final class WithFlyway {
        private WithFlyway() {}

        @Bean
        static FlywayHandover firnidFlywayHandover(ObjectProvider<Settings> settings) {
            return new FlywayHandover(settings);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.jdbc.core.JdbcAggregateTemplate")
    static final class WithDataJdbc {
        @Bean
        AggregateIds firnidAggregateIds(
                ObjectProvider<Snowflake> snowflake, ObjectProvider<RelationalMappingContext> mappings) {
            return new AggregateIds(snowflake, mappings);
        }
    }
}
