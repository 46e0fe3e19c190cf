package io.firnid.samples.orders;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;

/** Drives the page in headless Chromium, and leaves the picture for the manual in {@code target/orders.png}. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@Tag("thorough")
class BrowserTest extends OnMigratedDatabase {
    @LocalServerPort
    int port;

    private ChromeDriver browser;

    @BeforeEach
    void openBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.require("chromium", "chromium-browser", "google-chrome")
                        .toFile())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .addArguments("--window-size=1180,860", "--force-device-scale-factor=1.5", "--hide-scrollbars");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Programs.require("chromedriver").toFile())
                        .withTimeout(Duration.ofMinutes(2))
                        .build(),
                options);
        browser.manage().timeouts().implicitlyWait(Duration.ofMinutes(1));
    }

    @AfterEach
    void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
        DATABASE.execute("""
                DELETE FROM orders USING customers
                WHERE customers.id = customer_id AND username = 'bakery' AND orders.legacy_id IS NULL""");
    }

    private WebElement one(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private List<String> texts(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    /** Clicks, and waits for the next page, which lacks the mark put on this one. */
    private void follow(String selector) {
        browser.executeScript("document.body.dataset.left = ''");
        one(selector).click();
        one("body:not([data-left]) main");
    }

    private void open(String path) {
        browser.get("http://127.0.0.1:" + port + path);
    }

    private void signIn() {
        open("/");
        one("[name=password]").sendKeys("demo");
        follow("button");
    }

    private void resize(int width) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 1100, "deviceScaleFactor", 1, "mobile", false));
    }

    private void photograph(String name) throws IOException {
        Files.write(Path.of("target", name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }

    private void place(String product) {
        one("[name=product]").clear();
        one("[name=product]").sendKeys(product);
        follow("#place");
    }

    @Test
    void aCustomerPlacesOpensAndPagesThroughOldAndNewOrders() throws IOException {
        signIn();

        place("   ");
        assertThat(one("[role=alert]").getText()).contains("1 to 80 characters");
        place("<b>Rye</b> & \"spelt\"");
        assertThat(one("#opened li").getText()).contains("<b>Rye</b> & \"spelt\"");
        place("Butter");
        place("Honey");
        String newest = one("tr.opened a").getText();
        assertThat(browser.getCurrentUrl()).endsWith("/orders/" + newest);
        assertThat(texts(".tag")).startsWith("new", "new", "new", "was #3000", "was #2998");
        assertThat(texts("time")).isSortedAccordingTo(Comparator.reverseOrder());

        Object parsed = browser.executeScript(
                "return fetch('/api/orders/' + arguments[0]).then(r => r.text()).then(JSON.parse)"
                        + ".then(order => order.key + ' ' + typeof order.items[0].quantity)",
                newest);
        assertThat(parsed)
                .isEqualTo(DATABASE.text("SELECT id FROM orders WHERE public_id = firnid.public_id(?)", newest)
                        + " number");

        follow("tbody tr:nth-child(4) a");
        String migrated = browser.getCurrentUrl();
        photograph("orders");
        assertThat(one("#opened dl a").getText()).isEqualTo("/orders/3000");
        follow("#opened dl a");
        assertThat(browser.getCurrentUrl()).isEqualTo(migrated);

        follow("#shorten");
        String shortLink = one("#short-link").getText();
        follow("#short-link");
        assertThat(browser.getCurrentUrl()).isEqualTo(migrated);
        follow("#shorten");
        assertThat(one("#short-link").getText()).isEqualTo(shortLink).matches("/s/\\w{7}");

        follow("[rel=next]");
        follow("tbody a");
        assertThat(one("tr.opened .tag").getText()).isEqualTo("was #2982");
        follow("#shorten");
        assertThat(one("#short-link").getText()).isNotEqualTo(shortLink);
        assertThat(one("tr.opened .tag").getText()).isEqualTo("was #2982");
        String[] keys = texts("td.id").toArray(String[]::new);
        assertThat(browser.findElements(By.tagName("a")))
                .allSatisfy(link -> assertThat(link.getDomProperty("href")).doesNotContain(keys));
    }

    @Test
    void nothingIsCutOffAtAnyWidth() throws IOException {
        signIn();
        follow("tbody a");
        follow("#shorten");
        for (int width = 360; width <= 1200; width += 10) {
            resize(width);
            if (width == 390 || width == 1040) {
                photograph("orders-" + width);
            }
            assertThat((List<?>) browser.executeScript("""
                            return [...document.querySelectorAll('html, .card, tbody td')]
                                .filter(box => box.scrollWidth > box.clientWidth).map(box => box.className)"""))
                    .as("what is cut off in a window %d px wide", width)
                    .isEmpty();
        }
    }

    @Test
    void backAfterACorrectedOrderShowsTheForm() {
        signIn();
        place("   ");
        assertThat(one("[name=product]").getDomProperty("value")).isEqualTo("   ");
        place("Butter");
        browser.navigate().back();
        assertThat(browser.getTitle()).startsWith("Orders");
        assertThat(one("#place").isDisplayed()).isTrue();
    }

    @Test
    void aDoubleClickOnASlowLinkSignsIn() {
        open("/");
        one("[name=password]").sendKeys("demo");
        browser.executeCdpCommand("Network.enable", Map.of());
        browser.executeCdpCommand(
                "Network.emulateNetworkConditions",
                Map.of("offline", false, "latency", 1000, "downloadThroughput", -1, "uploadThroughput", -1));
        browser.executeScript("document.forms[0].onsubmit = e => setTimeout(() => e.target.submit(), 400)");
        follow("button");
        assertThat(one("body").getText()).contains("Signed in as bakery");
    }
}
