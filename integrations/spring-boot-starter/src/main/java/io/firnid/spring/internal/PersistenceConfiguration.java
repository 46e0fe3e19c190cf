package io.firnid.spring.internal;

import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.internal.Settings;
import io.firnid.mybatis.PublicIdTypeHandler;
import org.apache.ibatis.type.TypeHandler;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.jdbc.core.convert.JdbcCustomConversions;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;

/** Connects whichever of Hibernate, Flyway, Liquibase, Spring JDBC, Spring Data and MyBatis the application has. */
@Configuration(proxyBeanMethods = false)
public final class PersistenceConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {"org.hibernate.SessionFactory", "org.springframework.orm.jpa.JpaVendorAdapter"})
    static final class WithHibernate {
        private WithHibernate() {}

        @Bean
        static HibernatePostProcessor firnidHibernatePostProcessor(ConfigurableListableBeanFactory beans) {
            return new HibernatePostProcessor(beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.flywaydb.core.Flyway")
    static final class WithFlyway {
        private WithFlyway() {}

        @Bean
        static FlywayPostProcessor firnidFlywayPostProcessor(ObjectProvider<Settings> settings) {
            return new FlywayPostProcessor(settings);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "liquibase.integration.spring.SpringLiquibase")
    static final class WithLiquibase {
        private WithLiquibase() {}

        @Bean
        static LiquibasePostProcessor firnidLiquibasePostProcessor(ObjectProvider<Settings> settings) {
            return new LiquibasePostProcessor(settings);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.jdbc.core.JdbcAggregateTemplate")
    static final class WithDataJdbc {
        @Bean
        static AggregateTypes firnidAggregateTypes(ObjectProvider<JdbcCustomConversions> conversions) {
            return new AggregateTypes(conversions);
        }

        @Bean
        AggregateIds firnidAggregateIds(
                ObjectProvider<Snowflake> snowflake,
                ObjectProvider<RelationalMappingContext> mappings,
                ObjectProvider<DataAccessStrategy> databases) {
            return new AggregateIds(snowflake, mappings, databases);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.jdbc.core.JdbcTemplate")
    static final class WithJdbc {
        private WithJdbc() {}

        @Bean
        static JdbcPostProcessor firnidJdbcPostProcessor() {
            return new JdbcPostProcessor();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {"org.hibernate.SessionFactory", "org.springframework.data.jpa.repository.JpaRepository"})
    static final class WithDataJpa {
        private WithDataJpa() {}

        @Bean
        static NativeProjections firnidNativeProjections() {
            return new NativeProjections();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.apache.ibatis.type.TypeHandler")
    static final class WithMyBatis {
        /** MyBatis's starter registers every such bean. An application that has its own keeps it. */
        @Bean
        @ConditionalOnMissingBean(value = PublicId.class, parameterizedContainer = TypeHandler.class)
        PublicIdTypeHandler firnidPublicIdTypeHandler() {
            return new PublicIdTypeHandler();
        }
    }
}
