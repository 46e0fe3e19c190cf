package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import io.firnid.Layout;
import io.firnid.PublicId;
import io.firnid.Snowflake;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class ShopTest {
    @Autowired
    Orders orders;

    @Autowired
    Snowflake snowflake;

    @Value("http://127.0.0.1:${local.server.port}")
    URI server;

    @Test
    void aSavedOrderIsFoundByItsPublicId() {
        long before = snowflake.nextId();
        Order saved = orders.save(new Order("new"));

        assertThat(saved.id).isStrictlyBetween(before, snowflake.nextId());
        assertThat(orders.findByPublicId(saved.publicId).orElseThrow().id).isEqualTo(saved.id);
    }

    @Test
    void anOldOrderHasAKeyFromItsTimeAndKeepsItsLines(@Autowired JdbcTemplate jdbc) {
        long key = jdbc.queryForObject("SELECT order_id FROM order_lines WHERE product = 'mug'", Long.class);
        Order old = orders.findById(key).orElseThrow();

        assertThat(old.customer).isEqualTo("second");
        assertThat(old.publicId).isNotNull();
        assertThat(Layout.DEFAULT.decode(key).time()).isEqualTo(Instant.parse("2021-01-01T00:00:00Z"));
    }

    @Test
    void idsTravelAsTextInPathsAndJson() throws Exception {
        Order saved = orders.save(new Order("web"));

        String receipt = get("/orders/" + saved.publicId).body();
        HttpResponse<String> check = send(HttpRequest.newBuilder(server.resolve("/receipts/check"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(receipt)));

        assertThat(receipt).isEqualTo("{\"key\":\"%d\",\"id\":\"%s\"}", saved.id, saved.publicId);
        assertThat(check.body()).isEqualTo("true");
    }

    @Test
    void aMalformedIdIsABadRequestAndAnUnknownOneIsNotFound() throws Exception {
        assertThat(get("/orders/17").statusCode()).isEqualTo(400);
        assertThat(get("/orders/" + PublicId.random()).statusCode()).isEqualTo(404);
    }

    @Test
    void springDataJdbcGetsIdsFromTheSameGenerator(@Autowired Baskets baskets) {
        long before = snowflake.nextId();
        Basket saved = baskets.save(new Basket(null, null, "owner"));

        assertThat(saved.id()).isStrictlyBetween(before, snowflake.nextId());
        assertThat(saved.publicId()).isNotNull();
        assertThat(baskets.findById(saved.id())).contains(saved);
    }

    @Test
    void theHealthIndicatorIsUp() throws Exception {
        assertThat(JsonPath.<String>read(get("/actuator/health").body(), "$.components.firnid.status"))
                .isEqualTo("UP");
    }

    @Test
    void theMeterCountsIssuedIds() throws Exception {
        double before = issued();
        orders.save(new Order("counted"));

        assertThat(issued()).isEqualTo(before + 1);
    }

    private double issued() throws Exception {
        return JsonPath.<Double>read(get("/actuator/metrics/firnid.ids.issued").body(), "$.measurements[0].value");
    }

    private HttpResponse<String> get(String path) throws Exception {
        return send(HttpRequest.newBuilder(server.resolve(path)));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
