package io.firnid.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;

import io.firnid.PublicId;
import io.firnid.spring.web.Base62Key;
import io.firnid.spring.web.EncryptedKey;
import io.firnid.spring.web.PrefixedId;
import io.firnid.spring.web.ShortKeyText;
import io.firnid.spring.web.UlidKey;
import io.firnid.spring.web.UuidV7Key;
import io.firnid.text.KeyRing;
import io.firnid.uuid.UuidV7;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;
import org.springframework.web.servlet.mvc.method.annotation.MvcUriComponentsBuilder;

class TextFormsTest {
    private static final String SECRET = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
    private static final String TOKEN = "164vNoGMcVOT8EQKqkpIxPQ";

    @RestController
    static class Echo {
        @GetMapping("/orders/{id}")
        String order(@PathVariable @EncryptedKey("order") long id) {
            return Long.toString(id);
        }

        @GetMapping("/orders")
        String orders(@RequestParam(required = false) @EncryptedKey("order") List<Long> id) {
            return String.valueOf(id);
        }

        @GetMapping("/link")
        String link() {
            return MvcUriComponentsBuilder.fromMethodName(Echo.class, "order", 738529527931269425L)
                    .build()
                    .getPath();
        }

        @GetMapping("/header")
        String header(@RequestHeader @EncryptedKey("order") long id) {
            return Long.toString(id);
        }

        @GetMapping("/base62/{id}")
        String base62(@PathVariable @Base62Key Long id) {
            return id.toString();
        }

        @GetMapping("/prefixed/{id}")
        String prefixed(@PathVariable @PrefixedId("ord") PublicId id) {
            return id.toString();
        }

        @GetMapping("/uuid/{id}")
        String uuid(@PathVariable @UuidV7Key UUID id) {
            return UuidV7.time(id).toString();
        }

        @GetMapping("/ulid/{id}")
        String ulid(@PathVariable @UlidKey UUID id) {
            return id.toString();
        }

        @GetMapping("/short/{id}")
        String shortKey(@PathVariable @ShortKeyText(length = {6, 7}) String id) {
            return id;
        }
    }

    @EnableWebMvc
    @Import(Echo.class)
    static class Mvc {}

    private final WebApplicationContextRunner bare = new WebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(FirnidWebAutoConfiguration.class))
            .withUserConfiguration(Mvc.class);
    private final WebApplicationContextRunner application = bare.withPropertyValues("firnid.secrets.1=" + SECRET);

    private static MockHttpServletResponse fetch(WebApplicationContext context, String path) throws Exception {
        return MockMvcBuilders.webAppContextSetup(context)
                .build()
                .perform(get(path).header("id", "7"))
                .andReturn()
                .getResponse();
    }

    @Test
    void everyFormArrivesDecoded() {
        Map<String, String> answers = Map.of(
                "/orders/" + TOKEN,
                "738529527931269425",
                "/orders?id=" + TOKEN + "&id=144rizQk1w19qK0KxNfQZ8D",
                "[738529527931269425, 0]",
                "/orders",
                "null",
                "/link",
                "/orders/" + TOKEN,
                "/base62/000000000G7",
                "999",
                "/prefixed/ord_7n42DGM5Tflk9n8mt7Fhc7",
                "7n42DGM5Tflk9n8mt7Fhc7",
                "/uuid/017f22e2-79b0-7cc3-98c4-dc0c0c07398f",
                "2022-02-22T19:22:22Z",
                "/ulid/01ARYZ6S41TSV4RRFFQ69G5FAV",
                "01563df3-6481-d676-4c61-efb99302bd5b",
                "/short/x7Gq0Z",
                "x7Gq0Z");
        application.run(context -> assertThat(answers)
                .allSatisfy((path, answer) -> assertThat(path)
                        .satisfies(sent -> assertThat(fetch(context, sent).getContentAsString())
                                .isEqualTo(answer))));
    }

    @Test
    void theBareKeyAndEveryOtherSpellingAreBadRequests() {
        List<String> paths = List.of(
                "/orders/738529527931269425",
                "/orders/14rCIcTR5lFzebJYjX5hDFn",
                "/orders?id=7",
                "/orders?id=" + TOKEN + "&id=7",
                "/base62/999",
                "/prefixed/7n42DGM5Tflk9n8mt7Fhc7",
                "/prefixed/cus_7n42DGM5Tflk9n8mt7Fhc7",
                "/uuid/1-1-1-1-1",
                "/ulid/01563df3-6481-d676-4c61-efb99302bd5b",
                "/short/x7Gq0",
                "/short/x7Gq0-b");
        application.run(context -> assertThat(paths)
                .allSatisfy(path -> assertThat(fetch(context, path).getStatus()).isEqualTo(400)));
    }

    @Test
    void anAnnotationThatCannotBeHonouredIsNeverIgnored() {
        application.run(context ->
                assertThatThrownBy(() -> fetch(context, "/header")).hasMessageContaining("only as a @PathVariable"));
        bare.run(context ->
                assertThatThrownBy(() -> fetch(context, "/orders/7")).hasMessageContaining("firnid.secrets.1"));
    }

    @Test
    void secretsMayComeFromVariables() {
        Map<String, Object> variables =
                Map.of("FIRNID_SECRETS_1", SECRET, "FIRNID_SECRETS_0", "retired", "FIRNID_SECRETS_CURRENT", "1");
        bare.withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .replace(
                                "systemEnvironment",
                                new SystemEnvironmentPropertySource("systemEnvironment", variables)))
                .run(context -> assertThat(
                                context.getBean(KeyRing.class).forType("order").encode(738529527931269425L))
                        .isEqualTo(TOKEN));
    }

    @Test
    void aFaultySecretStopsTheStartUnseen() {
        bare.withPropertyValues("firnid.secrets.1=" + SECRET + "f")
                .run(context -> assertThat(context.getStartupFailure())
                        .hasMessageContaining("openssl rand")
                        .hasMessageNotContaining(SECRET));
    }
}
