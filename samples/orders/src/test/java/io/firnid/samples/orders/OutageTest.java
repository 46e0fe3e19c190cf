package io.firnid.samples.orders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.firnid.testkit.PrivateServer;
import io.firnid.testkit.TestDatabase;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The application with its own limits, on a server that the test may stop. */
@Tag("thorough")
class OutageTest {
    private static PrivateServer server;
    private static TestDatabase database;
    private static ConfigurableApplicationContext application;

    @BeforeAll
    static void start() {
        server = PrivateServer.start();
        database = server.createDatabase();
        application = SpringApplication.run(
                OrdersApplication.class,
                "--server.port=0",
                "--spring.datasource.url=" + database.url(),
                "--spring.datasource.username=" + database.user(),
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn");
    }

    @AfterAll
    static void stop() {
        try (PrivateServer last = server) {
            if (application != null) {
                application.close();
            }
        }
    }

    @Test
    void whileTheDatabaseIsDownAPageSaysSoAndAfterwardsTheShopWorks() throws Exception {
        HikariDataSource pool = application.getBean(HikariDataSource.class);
        server.stop();
        try {
            assertFails();
        } finally {
            server.resume();
        }
        assertThat(pool.getConnectionTimeout() + pool.getValidationTimeout()).isLessThan(5000);
        await().atMost(Duration.ofMinutes(1)).until(() -> orders().statusCode() == 200);
    }

    @Test
    void aQueryThatGetsNoAnswerEndsToo() throws Exception {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("LOCK TABLE orders");
            assertFails();
        }
        try (Connection pooled = application.getBean(HikariDataSource.class).getConnection()) {
            assertThat(pooled.getNetworkTimeout()).isBetween(1, 4999);
        }
    }

    private static void assertFails() throws Exception {
        HttpResponse<String> answer = orders();
        assertThat(answer.statusCode()).isEqualTo(500);
        assertThat(answer.body()).contains("Try again in a moment");
    }

    private static HttpResponse<String> orders() throws Exception {
        String port = application.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/orders"))
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString("cafe:demo".getBytes(UTF_8)))
                .header("Accept", "text/html")
                .timeout(Duration.ofMinutes(1))
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }
}
