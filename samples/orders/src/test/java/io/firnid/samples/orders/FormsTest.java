package io.firnid.samples.orders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.CookieManager;
import java.net.InetAddress;
import java.net.Socket;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.web.util.HtmlUtils;

/** Sends the pages' forms as a browser would, but twice, late or wrong. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@Tag("thorough")
class FormsTest extends OnMigratedDatabase {
    private static final Pattern HIDDEN = Pattern.compile("type=\"hidden\" name=\"(\\w+)\" value=\"([^\"]*)\"");
    private static final String EXPIRED = "That form had expired";

    private final CookieManager cookies = new CookieManager();
    private final HttpClient browser = HttpClient.newBuilder()
            .cookieHandler(cookies)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();

    @LocalServerPort
    int port;

    @Autowired
    WebServerApplicationContext application;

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

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOrderSentAfterItsSessionEndedWaitsForTheSameCustomer(boolean cookiesGoneToo) throws Exception {
        String page = signIn();
        endSessions();
        if (cookiesGoneToo) {
            cookies.getCookieStore().removeAll();
        }

        String login = send(form(page, "/orders", "product=Saffron%22%3E%3Cb%3E&quantity=7"))
                .body();
        assertThat(login).contains(EXPIRED, "name=\"username\" value=\"cafe\"").doesNotContain("<b>");
        login = send(form(login, "/login", "username=cafe&password=wrong")).body();
        HttpRequest signIn = form(login, "/login", "username=cafe&password=demo");
        sendAndLoseTheAnswer(signIn);

        assertThat(send(signIn).body())
                .contains("<strong>cafe", "value=\"Saffron&quot;&gt;&lt;b&gt;\"", "value=\"7\"", "not placed yet");
        assertThat(DATABASE.number("SELECT count(*) FROM items WHERE product LIKE 'Saffron%'"))
                .isZero();
        assertThat(open("/orders").body()).doesNotContain("Saffron");
    }

    @Test
    void anotherCustomerDoesNotGetWhatWasTyped() throws Exception {
        String page = signIn();
        endSessions();
        String login = send(form(page, "/orders", "product=Saffron&quantity=1")).body();
        assertThat(send(form(login, "/login", "username=bakery&password=demo")).body())
                .contains("<strong>bakery")
                .doesNotContain("Saffron");
        assertThat(open("/login").body()).doesNotContain("Saffron");
    }

    @Test
    void anOrderIsNotPlacedForWhoeverSignedInMeanwhile() throws Exception {
        String cafes = signIn();
        send(form(open("/login").body(), "/login", "username=bakery&password=demo"));
        assertThat(send(form(cafes, "/orders", "product=Saffron&quantity=1")).body())
                .contains(EXPIRED, "name=\"username\" value=\"cafe\"");
        assertThat(saffronOrders()).isZero();
    }

    @Test
    void aFormWithoutItsTokenChangesNothing() throws Exception {
        String login = open("/login").body().replace("_csrf", "other");
        assertThat(send(form(login, "/login", "username=cafe&password=demo")).body())
                .contains(EXPIRED);
        assertSignedOut();

        String page = signIn().replace("_csrf", "other");
        assertThat(send(form(page, "/orders", "product=Saffron&quantity=1")).body())
                .contains(EXPIRED);
        assertThat(saffronOrders()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void signingOutWorksFromAnOlderTab(boolean signedOutBetween) throws Exception {
        String firstTab = signIn();
        if (signedOutBetween) {
            send(form(firstTab, "/logout", ""));
        }
        signIn();
        send(form(firstTab, "/logout", ""));
        assertSignedOut();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDoubleClickSignsIn(boolean firstAnswerArrives) throws Exception {
        HttpRequest click = form(open("/orders/1").body(), "/login", "username=cafe&password=demo");
        if (firstAnswerArrives) {
            send(click);
            assertThat(send(click).body()).contains("Signed in as");
        } else {
            sendAndLoseTheAnswer(click);
            assertThat(send(click).body()).contains("Signed in as", "id=\"opened\"");
        }
    }

    @Test
    void aMistypedNameIsForgottenAtTheNextSignIn() throws Exception {
        send(form(open("/login").body(), "/login", "username=caffe&password=demo"));
        String page = signIn();
        assertThat(open("/login").body()).doesNotContain("caffe");
        assertThat(send(form(page, "/logout", "")).body())
                .contains("You are signed out")
                .doesNotContain("caffe");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/orders/", "/error", "/error/"})
    void anAddressThatIsNoPageOfItsOwnLeadsToTheList(String path) throws Exception {
        signIn();
        HttpResponse<String> answer = open(path);
        assertThat(answer.statusCode()).isEqualTo(200);
        assertThat(answer.uri()).hasPath("/orders");
    }

    @Test
    void openingTheSignOutAddressAsksFirst() throws Exception {
        assertThat(open("/logout").body()).contains("You are signed out");
        assertThat(signIn()).contains("New order");
        String question = open("/logout").body();
        assertThat(question).contains("<h1>Sign out</h1>");
        assertThat(open("/orders").body()).contains("Signed in as");
        send(form(question, "/logout", ""));
        assertSignedOut();
    }

    /** Java's HTTP client would not send these addresses, which browsers do. */
    @ParameterizedTest
    @ValueSource(
            strings = {"/orders/2]", "/orders/50%", "/orders/50%25", "/orders/a%2Fb", "/orders?before=<b>", "/%00"})
    void anAddressThatTheServerRejectsGetsAPageOfTheShopsOwn(String path) throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(120_000);
            socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\nAccept: text/html\r\n\r\n").getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 400")
                    .contains("Check the address", "Back to your orders", "\u00b7 Firnid sample")
                    .doesNotContain("<b>", "Tomcat");
        }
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
        assertThat(open("/nowhere").body()).contains("no page", "Back to your orders");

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

    /** The server gets the request, and the browser never sees the cookies of the answer. */
    private void sendAndLoseTheAnswer(HttpRequest request) throws Exception {
        CookieManager copy = new CookieManager();
        cookies.getCookieStore()
                .getCookies()
                .forEach(cookie -> copy.getCookieStore().add(request.uri(), cookie));
        HttpClient.newBuilder().cookieHandler(copy).build().send(request, HttpResponse.BodyHandlers.discarding());
    }

    private void endSessions() {
        Context site = (Context) ((TomcatWebServer) application.getWebServer())
                .getTomcat()
                .getHost()
                .findChildren()[0];
        Stream.of(site.getManager().findSessions()).forEach(Session::expire);
    }

    private void assertSignedOut() throws Exception {
        assertThat(open("/orders").uri()).hasPath("/login");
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
                .map(field -> field.group(1) + "=" + URLEncoder.encode(HtmlUtils.htmlUnescape(field.group(2)), UTF_8))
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
