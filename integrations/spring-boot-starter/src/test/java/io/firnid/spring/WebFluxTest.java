package io.firnid.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.ConfigurationException;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.web.reactive.config.DelegatingWebFluxConfiguration;

class WebFluxTest {
    private final ApplicationContextRunner webFlux = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(FirnidWebAutoConfiguration.class))
            .withUserConfiguration(DelegatingWebFluxConfiguration.class);

    @Test
    void anAnnotationThatWebFluxWouldIgnoreStopsStartUp() {
        webFlux.run(context -> assertThat(context).hasNotFailed());
        webFlux.withBean(TextFormsTest.Echo.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .isInstanceOf(ConfigurationException.class)
                        .hasMessageContaining("only in Spring MVC"));
    }
}
