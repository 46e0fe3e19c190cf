package io.firnid.spring.internal;

import io.firnid.internal.text.SecretSettings;
import io.firnid.text.KeyRing;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The key ring, where secrets are configured, and the annotations of {@code io.firnid.spring.web}. */
@Configuration(proxyBeanMethods = false)
public final class TextFormsConfiguration {
    @Bean
    @ConditionalOnMissingBean
    @Conditional(HasSecrets.class)
    KeyRing firnidKeyRing(Environment environment) {
        return SecretSettings.keyRing(EnvironmentSettings.read(environment));
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
    static BeanPostProcessor firnidSpeltArguments(ConfigurableListableBeanFactory beans) {
        return new EncodedArgumentResolvers(beans);
    }

    @Bean
    WebFluxGuard firnidWebFluxGuard(ConfigurableListableBeanFactory beans) {
        return new WebFluxGuard(beans);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springdoc.core.customizers.ParameterCustomizer")
    static final class WithSpringdoc {
        @Bean
        OpenApiForms firnidOpenApiForms(EntityFinders finders, ConfigurableListableBeanFactory beans) {
            return new OpenApiForms(finders, new TextCodecs(beans));
        }
    }

    static final class HasSecrets implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return Binder.get(context.getEnvironment())
                    .bind("firnid.secrets", Bindable.mapOf(String.class, String.class))
                    .isBound();
        }
    }
}
