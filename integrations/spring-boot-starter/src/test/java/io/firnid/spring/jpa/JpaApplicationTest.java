package io.firnid.spring.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.Layout;
import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.spring.Applications;
import io.firnid.testkit.TestDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.persistence.EntityManagerFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.SessionFactoryObserver;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.stat.Statistics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

class JpaApplicationTest {
    private final TestDatabase database = TestDatabase.create();
    private final SpringApplicationBuilder application = Applications.on(database, TicketApplication.class);

    @AfterEach
    void drop() {
        database.close();
    }

    private static String get(ConfigurableApplicationContext context, String path) throws Exception {
        return send(context, path, HttpRequest.newBuilder());
    }

    private static String post(ConfigurableApplicationContext context, String json) throws Exception {
        return send(
                context,
                "/receipts",
                HttpRequest.newBuilder()
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    private static String send(ConfigurableApplicationContext context, String path, HttpRequest.Builder request)
            throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
        HttpResponse<String> response =
                HttpClient.newHttpClient().send(request.uri(uri).build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }

    @Test
    void savingTwoHundredEntitiesIsBatchedSelectsNothingAndUsesTheInjectableGenerator() {
        try (var context = application.run(
                "--spring.jpa.properties.hibernate.jdbc.batch_size=50",
                "--spring.jpa.properties.hibernate.generate_statistics=true")) {
            Tickets tickets = context.getBean(Tickets.class);
            Statistics sql = context.getBean(EntityManagerFactory.class)
                    .unwrap(SessionFactory.class)
                    .getStatistics();
            List<Ticket> saved = context.getBean(TransactionTemplate.class).execute(transaction -> {
                List<Ticket> all =
                        tickets.saveAll(Stream.generate(Ticket::new).limit(200).toList());
                assertThat(all).allMatch(ticket -> ticket.id != null && ticket.publicId != null);
                assertThat(sql.getPrepareStatementCount()).isZero();
                return all;
            });
            assertThat(sql.getPrepareStatementCount()).isBetween(1L, 4L);

            Ticket last = saved.get(199);
            last.seats = 3;
            tickets.save(last);
            assertThat(tickets.findByPublicId(last.publicId).orElseThrow().seats)
                    .isEqualTo(3);
            assertThat(context.getBean(MeterRegistry.class)
                            .get("firnid.ids.issued")
                            .functionCounter()
                            .count())
                    .isEqualTo(200);
            assertThat(context.getBean(Snowflake.class).nextId()).isGreaterThan(last.id);
            assertThat(database.number("SELECT count(*) FROM firnid.leases")).isOne();
        }
    }

    @Test
    void flywayIsHandedTheLayoutAndShutdownGoesFactoryThenLeaseThenPool() {
        AtomicBoolean readyWhileFactoryClosed = new AtomicBoolean();
        try (var context = application.run(
                "--firnid.layout=javascript", "--firnid.namespace=shop", "--firnid.leaseDuration=10m")) {
            Snowflake snowflake = context.getBean(Snowflake.class);
            context.getBean(EntityManagerFactory.class)
                    .unwrap(SessionFactoryImplementor.class)
                    .addObserver(new SessionFactoryObserver() {
                        @Override
                        public void sessionFactoryClosed(SessionFactory factory) {
                            readyWhileFactoryClosed.set(snowflake.status().ready());
                        }
                    });
            assertThat(database.text("TABLE seen_by_flyway")).isEqualTo(Layout.JAVASCRIPT + "|shop");
        }
        assertThat(readyWhileFactoryClosed).isTrue();
        assertThat(database.rows("SELECT expires_at <= now() FROM firnid.leases"))
                .containsExactly("t");
    }

    @Test
    void theWebLayerBindsPublicIdsAndReadinessFollowsTheGenerator() throws Exception {
        try (var context = application
                .web(WebApplicationType.SERVLET)
                .run(
                        "--management.endpoint.health.probes.enabled=true",
                        "--management.endpoint.health.show-details=always",
                        "--management.endpoint.health.group.readiness.include=readinessState,firnid")) {
            PublicId id = PublicId.random();
            String receipt = "{\"key\":\"738529527931269425\",\"id\":\"" + id + "\",\"seats\":2}";
            assertThat(get(context, "/receipts/" + id)).isEqualTo("200 " + receipt);
            String byId = "{\"" + id + "\":" + receipt + "}";
            assertThat(post(context, byId)).isEqualTo("200 " + byId);
            assertThat(post(context, "{\"17\":" + receipt + "}")).startsWith("400");
            assertThat(post(context, "{\"" + id + "\":" + receipt.replace(id.toString(), "17") + "}"))
                    .startsWith("400");
            assertThat(get(context, "/receipts/17")).startsWith("400");

            assertThat(get(context, "/actuator/health/readiness"))
                    .startsWith("200")
                    .contains("\"machineId\":0", "\"history-marker\":\"on\"");
            context.getBean(Snowflake.class).close();
            assertThat(get(context, "/actuator/health/readiness"))
                    .startsWith("503")
                    .contains("closed");
            assertThat(get(context, "/actuator/health/liveness")).startsWith("200");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "spring.flyway.placeholders.firnid.layout=javascript, Remove the firnid.* placeholders",
        "spring.jpa.properties.hibernate.firnid.layout=javascript, Set it as an application property",
        "firnid.layot=javascript, The nearest is firnid.layout",
        "spring.jpa.properties.firnid.layout=javascript, Set it as an application property"
    })
    void aSettingInAPlaceWhereItWouldDivergeIsRefused(String setting, String remedy) {
        assertThatThrownBy(() -> application.run("--" + setting).close()).hasStackTraceContaining(remedy);
    }
}
