package io.firnid.migrations.specfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.firnid.ConfigurationException;
import io.firnid.migrations.Internals;
import io.firnid.migrations.KeyType;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.SnowflakeMigration;
import io.firnid.migrations.internal.specfile.TableOption;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecReaderTest {
    private static final String ORDERS = "tables:\n  orders:\n";
    private static final String CLEAN = ORDERS + "    created-at: at\n    zone: UTC\n    clamp-times: true\n";

    static final class V2__From_file extends SnowflakeMigration {
        @Override
        protected List<Rekey> tables() {
            return Rekey.fromClasspath(getClass(), "db/keys.yaml");
        }
    }

    static final class V2__In_java extends SnowflakeMigration {
        @Override
        protected List<Rekey> tables() {
            return List.of(
                    Rekey.table("orders")
                            .createdAt("created_at")
                            .zone(ZoneId.of("Europe/Berlin"))
                            .fallbackTime(Instant.parse("2015-01-01T00:00:00Z"))
                            .clampTimes()
                            .referencedBy("audit", "order_id")
                            .referencedBy("sales.report.order_id")
                            .auditedIn("orders_aud")
                            .notReferencedBy("shipment.order_no")
                            .notReferencedBy("tags.subject_id", "subject_type", "Blog::Post")
                            .keepOrphans()
                            .publicId("token")
                            .legacyKey("old_id")
                            .acceptKeyLiterals()
                            .newKey("key")
                            .newReference("lines.order_id", "order_key"),
                    Rekey.table("lines").createdAtOfParent("order_id").withoutPublicId(),
                    Rekey.table("notes")
                            .createdAtOfParent("author_id", "joined_at")
                            .nullOrphans(),
                    Rekey.table("logins").createdAtEpochSeconds("at"),
                    Rekey.table("clicks").createdAtEpochMillis("at"),
                    Rekey.table("Events: 2020").createdAtExpression("(payload ->> 'at')::timestamptz"),
                    Rekey.table("countries").keepKeys(),
                    Rekey.table("visits").widenOnly(),
                    Rekey.table("posts")
                            .createdAt("created_at")
                            .keyType(KeyType.UUID_V7)
                            .polymorphicReference("comments.subject_id", "subject_type", "Blog::Post"),
                    Rekey.table("tags").publicIdOnly());
        }
    }

    static String everyOption() throws IOException {
        try (InputStream in = SpecReaderTest.class.getResourceAsStream("/db/keys.yaml")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    static List<Rekey> read(byte[] file) {
        return Rekey.fromStream("keys.yaml", new ByteArrayInputStream(file));
    }

    private static int checksum(String file) {
        return Internals.checksum(read(file.getBytes(UTF_8)));
    }

    private static String refusal(byte[] file) {
        return assertThatExceptionOfType(ConfigurationException.class)
                .isThrownBy(() -> read(file))
                .actual()
                .getMessage();
    }

    @Test
    void aFileHasTheChecksumOfTheSameOptionsInJava(@TempDir Path folder) throws IOException {
        Integer inJava = new V2__In_java().getChecksum();
        assertThat(new V2__From_file().getChecksum()).isEqualTo(inJava);
        assertThat(Internals.checksum(Rekey.fromFile(Files.writeString(folder.resolve("keys.yaml"), everyOption()))))
                .isEqualTo(inJava);
        assertThat(checksum(everyOption().replace("token", "code"))).isNotEqualTo(inJava);
    }

    @Test
    void everyOptionOfRekeyHasAKeyAndIsInTheSample() throws IOException {
        List<String> keys =
                Stream.of(TableOption.values()).map(TableOption::toString).toList();
        assertThat(Stream.of(Rekey.class.getMethods())
                        .filter(method ->
                                method.getReturnType() == Rekey.class && !Modifier.isStatic(method.getModifiers()))
                        .map(Method::getName)
                        .map(name -> name.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT)))
                .hasSameElementsAs(keys);
        assertThat(everyOption()).contains(keys.stream().map(key -> key + ":").toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF" + CLEAN,
                "tables:\n  orders\u00a0:\n    created-at: \u00a0at\u00a0\n    zone: UTC\n    clamp-times: true\n",
                "---\r\ntables:\r\n\r\n  orders:  \r\n    created-at: at # when\r\n    zone: UTC\r\n    clamp-times: true",
                "Tables:\n orders:\n  CLAMP_TIMES: Yes\n  createdAt: 'at'\n  Zone: utc\n  referenced-by:\n",
                "{\"tables\": {\"orders\": {\"created-at\": \"at\", \"zone\": \"UTC\", \"clamp-times\": true}}}"
            })
    void otherSpellingsOfAFileMeanTheSame(String file) {
        assertThat(checksum(file)).isEqualTo(checksum(CLEAN));
    }

    @Test
    void utf16WithItsMarkIsReadAndAnotherEncodingIsNamed() {
        assertThat(Internals.checksum(read(CLEAN.getBytes(UTF_16)))).isEqualTo(checksum(CLEAN));
        assertThat(refusal((CLEAN + "# Müller\n").getBytes(ISO_8859_1))).contains("keys.yaml", "Save it as UTF-8");
    }

    @Test
    void anAliasSharesOptionsAndANameThatLooksLikeANumberStaysText() {
        assertThat(checksum("tables:\n  007: &kept {keep-keys: true}\n  no: *kept\n"))
                .isEqualTo(Internals.checksum(
                        List.of(Rekey.table("007").keepKeys(), Rekey.table("no").keepKeys())));
    }

    @Test
    void theLinesOfSeveralRemediesCanBePastedOneAfterAnother() {
        String pasted =
                "    referenced-by: [a.b]\n    keep-orphans: true\n    referenced-by: [c.d]\n    keep-orphans: true\n";
        assertThat(checksum(CLEAN + pasted))
                .isEqualTo(checksum(CLEAN + "    referenced-by: [a.b, c.d]\n    keep-orphans: true\n"));
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(CLEAN + "    clamp-times: false", 6, "already given on line 5"),
                arguments(ORDERS + "    referenced-by: a.b\n".repeat(1001), 1003, "At most 1000"),
                arguments(ORDERS + "    craeted-at: at", 3, "The nearest is created-at"),
                arguments(CLEAN + "    created_at: other", 6, "already given on line 3"),
                arguments(CLEAN + "  orders:\n    keep-keys: true", 6, "already given on line 2"),
                arguments(CLEAN + "tables:\n  more:", 6, "already given on line 1"),
                arguments("\ntabels:\n  orders:", 2, "The only key at the top is tables"),
                arguments(CLEAN + "    keep-keys: true", 6, "contradicts"),
                arguments(ORDERS + "    keep-keys: maybe", 3, "true or false"),
                arguments(ORDERS + "    keep-keys:", 3, "true or false"),
                arguments(ORDERS + "    created-at:\n    zone: UTC", 3, "has no value"),
                arguments(ORDERS + "    created-at: [a, b]", 3, "plain text"),
                arguments(ORDERS + "    public-id: false", 3, "without-public-id: true"),
                arguments(ORDERS + "    legacy-key: null", 3, "put it in quotes"),
                arguments(ORDERS + "    zone: Mars", 3, "Europe/Berlin"),
                arguments(ORDERS + "    fallback-time: 01/02/2024", 3, "such as 2000-01-01"),
                arguments(ORDERS + "    referenced-by:\n    - a.b\n    - audit", 5, "table.column"),
                arguments(ORDERS + "    key-type: uuid", 3, "uuid-v7"),
                arguments(ORDERS + "    polymorphic-reference: a.b=C", 3, "table.column:type_column=value"),
                arguments(ORDERS + "    new-reference: a.b", 3, "table.column=new_column"),
                arguments(ORDERS + "    created-at:at", 3, "a colon and a space"),
                arguments(ORDERS + "  created-at: at", 3, "Expected an option"),
                arguments("tables:\n  - orders", 2, "Remove the hyphens"),
                arguments(ORDERS + "\tkeep-keys: true", 3, "not tabs"),
                arguments(ORDERS + "    created-at: \"at\n    zone: UTC", 4, "from line 3"),
                arguments(CLEAN + "---\n" + CLEAN, 6, "single document"),
                arguments(ORDERS + "    created-at: a\u0007t", 3, "not allowed in YAML"),
                arguments(ORDERS + "    created-at: \"a\\0t\"", 3, "NUL"),
                arguments("!Zd%+c\r", 1, "not valid YAML"),
                arguments(ORDERS + "    created-at: \"\\UFFFFFFFF\"", 3, "not valid YAML"),
                arguments("tables: &all\n  orders: *all", 2, "There is no option"),
                arguments("tables:\n  a: !!java.net.URL [x]", 2, "Expected an option"),
                arguments("\ntables: " + "[".repeat(1_000_000), 2, "more than 8 levels"),
                arguments(ORDERS + "    referenced-by: a.\"" + "b".repeat(2_000_000) + "\"", 3, "At most 500"),
                arguments(ORDERS + "    referenced-by: [" + "a.b,".repeat(1001) + "]", 3, "At most 1000"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("mistakes")
    void aMistakeIsRefusedWithItsLine(String file, int line, String cause) {
        assertThat(refusal(file.getBytes(UTF_8)))
                .startsWith("keys.yaml, line " + line + ": ")
                .contains(cause)
                .hasSizeLessThan(500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing\n", "tables:\n", "tables: {}"})
    void aFileWithoutTablesIsRefused(String file) {
        assertThat(refusal(file.getBytes(UTF_8))).contains("keys.yaml names no table");
    }

    @Test
    void anEndlessFileIsRefusedAtTheLimit() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return '#';
            }

            @Override
            public int read(byte[] into, int from, int length) {
                return length;
            }
        };
        assertThatExceptionOfType(ConfigurationException.class)
                .isThrownBy(() -> Rekey.fromStream("dump.sql", endless))
                .withMessageContaining("larger than the 2 MB");
    }

    @Test
    void aFileThatIsMissingIsNamed(@TempDir Path folder) {
        assertThatExceptionOfType(ConfigurationException.class)
                .isThrownBy(() -> Rekey.fromFile(folder.resolve("keys.yaml")))
                .withMessageContaining("keys.yaml cannot be read: it does not exist");
        assertThatExceptionOfType(ConfigurationException.class)
                .isThrownBy(() -> Rekey.fromClasspath(getClass(), "keys.yaml"))
                .withMessageContaining("keys.yaml is not on the class path");
    }
}
