package io.firnid.samples.orders;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** What {@code ./mvnw -Pdemo} runs: the application, on a throwaway PostgreSQL unless Spring's settings name another. */
public final class Demo {
    private Demo() {}

    public static void main(String[] arguments) {
        SpringApplication application = new SpringApplication(OrdersApplication.class);
        application.addInitializers(
                (ConfigurableApplicationContext context) -> provideDatabase(context.getEnvironment()));
        String port = application.run(arguments).getEnvironment().getProperty("local.server.port");
        System.out.printf(
                "%nOpen http://127.0.0.1:%s and sign in as bakery or cafe with the password demo. Ctrl-C stops it.%n",
                port);
    }

    private static void provideDatabase(ConfigurableEnvironment environment) {
        if (!environment.containsProperty("spring.datasource.url")) {
            Map<String, Object> settings =
                    Map.of("spring.datasource.url", startPostgres().getJdbcUrl("postgres", "postgres"));
            environment.getPropertySources().addLast(new MapPropertySource("embedded PostgreSQL", settings));
        }
    }

    private static EmbeddedPostgres startPostgres() {
        try {
            EmbeddedPostgres postgres =
                    EmbeddedPostgres.builder().setRegisterShutdownHook(false).start();
            // Spring runs this after the application has closed, so the lease is released first.
            SpringApplication.getShutdownHandlers().add(() -> {
                try {
                    postgres.close();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            return postgres;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
