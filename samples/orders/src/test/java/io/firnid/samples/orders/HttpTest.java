package io.firnid.samples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.PublicId;
import io.firnid.samples.orders.store.ShortLinkService;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class HttpTest extends OnMigratedDatabase {
    private final HttpClient client = HttpClient.newHttpClient();

    @LocalServerPort
    int port;

    private HttpRequest.Builder request(String user, String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
        byte[] credentials = (user + ":demo").getBytes(StandardCharsets.UTF_8);
        return user == null
                ? request
                : request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }

    private HttpResponse<String> get(String user, String path) throws Exception {
        return client.send(request(user, path).header("Accept", "*/*").build(), HttpResponse.BodyHandlers.ofString());
    }

    private HttpResponse<String> place(String json) throws Exception {
        HttpRequest post = request("cafe", "/api/orders")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')))
                .build();
        return client.send(post, HttpResponse.BodyHandlers.ofString());
    }

    private static String publicIdOf(int legacyId) {
        return DATABASE.text("SELECT firnid.public_id_text(public_id) FROM orders WHERE legacy_id = ?", legacyId);
    }

    @Test
    void pagingYieldsEveryOwnOrderOnceNewestFirstWithANewOneOnTop() throws Exception {
        HttpResponse<String> placed = place("{'items': [{'product': 'Tea', 'quantity': 2}]}");
        assertThat(placed.statusCode()).isEqualTo(201);
        assertThat(get("cafe", placed.headers().firstValue("Location").orElseThrow())
                        .body())
                .isEqualTo(placed.body());

        List<JsonNode> orders = new ArrayList<>();
        for (String path = "/api/orders"; path != null; ) {
            JsonNode page = JsonMapper.shared().readTree(get("cafe", path).body());
            page.get("orders").forEach(orders::add);
            path = page.get("next").isNull()
                    ? null
                    : "/api/orders?before=" + page.get("next").asString();
        }
        assertThat(orders.get(0)).isEqualTo(JsonMapper.shared().readTree(placed.body()));
        assertThat(orders)
                .hasSize(1501)
                .doesNotHaveDuplicates()
                .allMatch(order -> order.get("customer").asString().equals("cafe"));
        assertThat(orders)
                .map(order -> Instant.parse(order.get("createdAt").asString()))
                .isSortedAccordingTo(Comparator.reverseOrder());
    }

    @ParameterizedTest
    @ValueSource(strings = {"/orders/", "/api/orders/", "/orders?before=", "/api/orders?before="})
    void anotherUsersOrderLooksExactlyLikeAnUnknownOrMalformedOne(String path) throws Exception {
        String bakerys = publicIdOf(2);
        assertThat(get("bakery", path + bakerys).statusCode()).isEqualTo(200);

        HttpResponse<String> unknown = get("cafe", path + PublicId.random());
        String ownKey = DATABASE.text("SELECT id FROM orders WHERE legacy_id = 1");
        for (String id : List.of(bakerys, "nonsense", "z".repeat(22), ownKey, "2", "999999", "9999999999")) {
            HttpResponse<String> response = get("cafe", path + id);
            assertThat(response.statusCode()).as(id).isEqualTo(404);
            assertThat(response.body()).as(id).isEqualTo(unknown.body());
            assertThat(response.headers().map().keySet())
                    .as(id)
                    .isEqualTo(unknown.headers().map().keySet());
        }
    }

    @Test
    void anOldLinkRedirectsItsOwnerToThePublicId() throws Exception {
        HttpResponse<String> moved = get("bakery", "/orders/2");
        assertThat(moved.statusCode()).isEqualTo(301);
        assertThat(moved.headers().firstValue("Location")).hasValue("/orders/" + publicIdOf(2));
    }

    @Test
    void onlyAnOrdersOwnerMakesOrFollowsItsShortLink(@Autowired ShortLinkService links) throws Exception {
        String code;
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("bakery", "", "USER"));
        try {
            code = links.codeOf(PublicId.parse(publicIdOf(2)));
            assertThatThrownBy(() -> links.codeOf(PublicId.parse(publicIdOf(1))))
                    .isInstanceOf(AccessDeniedException.class);
        } finally {
            SecurityContextHolder.clearContext();
        }
        assertThat(get("bakery", "/s/" + code).headers().firstValue("Location").orElseThrow())
                .endsWith("/orders/" + publicIdOf(2));
        assertThat(get(null, "/s/" + code).statusCode()).isEqualTo(401);
        for (String key : List.of(code, "0000000", "nonsense")) {
            HttpResponse<String> response = get("cafe", "/s/" + key);
            assertThat(response.statusCode()).as(key).isEqualTo(404);
            assertThat(response.body())
                    .as(key)
                    .isEqualTo(get("cafe", "/orders/" + PublicId.random()).body());
        }
    }

    @Test
    void aStrangerGetsOnlyTheHealth() throws Exception {
        assertThat(get(null, "/api/orders/" + publicIdOf(2)).statusCode()).isEqualTo(401);
        assertThat(get(null, "/orders/2").statusCode()).isEqualTo(401);
        assertThat(get(null, "/actuator/health/readiness").body()).contains("UP");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{}",
                "{'items': [null]}",
                "{'items': [{'product': 'Tea'}]}",
                "{'items': [{'product': ' ', 'quantity': 1}]}",
                "{'items': [{'product': 'a\\u0000', 'quantity': 1}]}",
                "{'items': [{'product': '\\u200b\\u00a0\\u2060\\ufeff', 'quantity': 1}]}",
                "{'items': [{'product': '\\u3164\\u2800', 'quantity': 1}]}",
                "{'items': [{'product': 'a\\u2028b', 'quantity': 1}]}",
                "{'items': [{'product': 'Tea', 'quantity': 1.9}]}",
                "{'items': [{'product': 'Tea', 'quantity': '1.9'}]}",
                "{'items': [{'product': 'Tea', 'quantity': 0}]}"
            })
    void aBadOrderIsToldTheRule(String json) throws Exception {
        HttpResponse<String> response = place(json);
        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).contains("quantity from 1 to 999");
    }
}
