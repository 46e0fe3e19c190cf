package io.firnid.samples.orders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.Session;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;

/** Sends the pages' forms as a browser would, but twice, late or wrong. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class FormsTest extends OnMigratedDatabase {
    private static final Pattern HIDDEN = Pattern.compile("type=\"hidden\" name=\"(\\w+)\" value=\"([^\"]*)\"");
    private static final String EXPIRED = "That form had expired";

    private final HttpClient browser = HttpClient.newBuilder()
            .cookieHandler(new CookieManager())
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();

    @LocalServerPort
    int port;

    @AfterEach
    void removeOrders() {
        DATABASE.execute("DELETE FROM orders WHERE id IN (SELECT order_id FROM items WHERE product = 'Saffron')");
    }

    @Test
    void aDoubleClickPlacesOneOrder() throws Exception {
        String page = signIn();
        List<HttpResponse<String>> answers =
                sendTwiceAtOnce(form(page, "/orders", "product=Saffron&quantity=1"), "orders");

        assertThat(saffronOrders()).isOne();
        assertThat(answers.get(0).uri()).isEqualTo(answers.get(1).uri());

        send(form(page, "/orders", "product=Saffron&quantity=2"));
        send(form(answers.get(0).body(), "/orders", "product=Saffron&quantity=1"));
        assertThat(saffronOrders())
                .as("a changed form and a fresh one are new orders")
                .isEqualTo(3);
    }

    @Test
    void twoRequestsAtOnceMakeOneShortLink() throws Exception {
        HttpResponse<String> order = send(form(signIn(), "/orders", "product=Saffron&quantity=1"));
        sendTwiceAtOnce(form(order.body(), order.uri().getPath() + "/short-link", ""), "short_links");

        assertThat(DATABASE.number(
                        "SELECT count(*) FROM short_links JOIN items USING (order_id) WHERE product = 'Saffron'"))
                .isOne();
    }

    @Test
    void aFormSentAfterItsSessionEndedLeadsToTheSignInPage(@Autowired WebServerApplicationContext application)
            throws Exception {
        String page = signIn();
        Context site = (Context) ((TomcatWebServer) application.getWebServer())
                .getTomcat()
                .getHost()
                .findChildren()[0];
        Stream.of(site.getManager().findSessions()).forEach(Session::expire);

        HttpResponse<String> answer = send(form(page, "/orders", "product=Saffron&quantity=1"));

        assertThat(answer.body()).contains(EXPIRED);
        assertThat(saffronOrders()).isZero();
        assertThat(send(form(answer.body(), "/login", "username=cafe&password=demo"))
                        .body())
                .contains("Signed in as");
    }

    @Test
    void signingInFromASecondTabLeadsToTheSignInPage() throws Exception {
        String secondTab = open("/login").body();
        signIn();
        assertThat(send(form(secondTab, "/login", "username=cafe&password=demo"))
                        .body())
                .contains(EXPIRED);
    }

    @Test
    void aWrongPasswordKeepsTheNameAsText() throws Exception {
        String page = send(form(open("/login").body(), "/login", "username=cafe&password=wrong"))
                .body();
        assertThat(page).contains("do not match", "value=\"cafe\"");
        assertThat(send(form(page, "/login", "password=wrong&username=" + URLEncoder.encode("\"><b>", UTF_8)))
                        .body())
                .contains("value=\"&quot;&gt;&lt;b&gt;\"");
    }

    @Test
    void everyOtherErrorHasAPageOfTheShopsOwn() throws Exception {
        String page = signIn();
        assertThat(send(form(page, "/s/0000000", "")).body()).contains("cannot answer", "405", "Back to your orders");
        assertThat(open("/error").body()).contains("Back to your orders");

        DATABASE.execute("ALTER TABLE items ADD CONSTRAINT sold_out CHECK (product <> 'Saffron') NOT VALID");
        try {
            assertThat(send(form(page, "/orders", "product=Saffron&quantity=1")).body())
                    .contains("could not finish", "500")
                    .doesNotContain("sold_out");
        } finally {
            DATABASE.execute("ALTER TABLE items DROP CONSTRAINT sold_out");
        }
    }

    /** Holds back the inserts into a table until both requests are under way. */
    private List<HttpResponse<String>> sendTwiceAtOnce(HttpRequest request, String table) throws Exception {
        List<CompletableFuture<HttpResponse<String>>> answers;
        try (Connection connection = DATABASE.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("LOCK TABLE " + table + " IN SHARE MODE");
            answers = Stream.generate(() -> browser.sendAsync(request, HttpResponse.BodyHandlers.ofString()))
                    .limit(2)
                    .toList();
            await().atMost(Duration.ofMinutes(1)).until(() -> DATABASE.number("""
                    SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'""") == 2);
        }
        List<HttpResponse<String>> responses =
                answers.stream().map(CompletableFuture::join).toList();
        assertThat(responses).allMatch(response -> response.statusCode() == 200);
        return responses;
    }

    private static long saffronOrders() {
        return DATABASE.number("SELECT count(*) FROM items WHERE product = 'Saffron'");
    }

    private String signIn() throws Exception {
        return send(form(open("/login").body(), "/login", "username=cafe&password=demo"))
                .body();
    }

    /** What was typed, with the hidden fields of the page's form for that path, or else of its last form. */
    private HttpRequest form(String page, String path, String typed) {
        int named = page.indexOf("action=\"" + path + "\"");
        int start = named < 0 ? page.lastIndexOf("<form") : named;
        String hidden = HIDDEN.matcher(page.substring(start, page.indexOf("</form>", start)))
                .results()
                .map(field -> field.group(1) + "=" + URLEncoder.encode(field.group(2), UTF_8))
                .collect(Collectors.joining("&"));
        return request(path)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(hidden + "&" + typed))
                .build();
    }

    private HttpResponse<String> open(String path) throws Exception {
        return send(request(path).build());
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Accept", "text/html")
                .timeout(Duration.ofMinutes(2));
    }

    private HttpResponse<String> send(HttpRequest request) throws Exception {
        return browser.send(request, HttpResponse.BodyHandlers.ofString());
    }
}
