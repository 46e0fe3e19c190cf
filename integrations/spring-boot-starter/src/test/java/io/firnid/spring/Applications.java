package io.firnid.spring;

import io.firnid.testkit.TestDatabase;
import java.util.Map;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** Starts applications with nothing but a database's address. */
public final class Applications {
    private Applications() {}

    public static Map<String, Object> properties(TestDatabase database) {
        return Map.of(
                "spring.datasource.url", database.url(),
                "spring.datasource.username", database.user(),
                "spring.datasource.password", database.password());
    }

    public static SpringApplicationBuilder on(TestDatabase database, Class<?>... sources) {
        return new SpringApplicationBuilder(sources)
                .web(WebApplicationType.NONE)
                .properties(properties(database));
    }
}
