package io.firnid.spring.internal;

import io.firnid.Snowflake;
import io.firnid.SnowflakeStatus;
import io.firnid.micrometer.SnowflakeMetrics;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The meters and the health indicator. Health's types moved in Boot 4, hence one configuration for each line. */
@Configuration(proxyBeanMethods = false)
public final class MonitoringConfiguration {
    private static final String HEALTH_ENABLED =
            "${management.health.firnid.enabled:${management.health.defaults.enabled:true}}";

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
    static final class Meters {
        @Bean
        @ConditionalOnMissingBean
        SnowflakeMetrics firnidMetrics(Snowflake snowflake) {
            return new SnowflakeMetrics(snowflake);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @ConditionalOnExpression(HEALTH_ENABLED)
    static final class Boot3Health {
        @Bean
        org.springframework.boot.actuate.health.HealthIndicator firnidHealthIndicator(Snowflake snowflake) {
            return () -> {
                SnowflakeStatus status = snowflake.status();
                return org.springframework.boot.actuate.health.Health.status(code(status))
                        .withDetails(details(status))
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @ConditionalOnExpression(HEALTH_ENABLED)
    static final class Boot4Health {
        @Bean
        org.springframework.boot.health.contributor.HealthIndicator firnidHealthIndicator(Snowflake snowflake) {
            return () -> {
                SnowflakeStatus status = snowflake.status();
                return org.springframework.boot.health.contributor.Health.status(code(status))
                        .withDetails(details(status))
                        .build();
            };
        }
    }

    private static String code(SnowflakeStatus status) {
        return status.ready() ? "UP" : "DOWN";
    }

    private static Map<String, Object> details(SnowflakeStatus status) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("namespace", status.namespace());
        details.put("datacenter", status.datacenter());
        status.machineId().ifPresent(id -> details.put("machineId", id));
        status.leaseTimeLeft().ifPresent(left -> details.put("leaseTimeLeft", left.toString()));
        status.clockOffset().ifPresent(offset -> details.put("clockOffset", offset.toString()));
        Map<String, String> witnesses = new LinkedHashMap<>();
        status.witnesses()
                .forEach(witness ->
                        witnesses.put(witness.name(), witness.working() ? "on" : "off: " + witness.description()));
        if (!witnesses.isEmpty()) {
            details.put("witnesses", witnesses);
        }
        status.problem().ifPresent(problem -> details.put("problem", problem));
        return details;
    }
}
