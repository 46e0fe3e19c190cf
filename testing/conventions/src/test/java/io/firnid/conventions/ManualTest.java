package io.firnid.conventions;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's Java is quoted from files that the build compiles, so it cannot drift from the API. */
class ManualTest {
    private static final Path ROOT = Path.of(System.getProperty("firnid-test.root"));
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final Pattern GAP = Pattern.compile("(?m)^\\s*// \\.\\.\\.$");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final List<String> SOURCES = new ArrayList<>();

    @BeforeAll
    static void readSources() throws IOException {
        readSources(ROOT);
    }

    /** Keeps out of {@code target}, where files come and go while another module builds. */
    private static void readSources(Path path) throws IOException {
        if (ROOT.relativize(path).toString().matches(".*src.(main|test).java.*\\.java")) {
            SOURCES.add(squeezed(Files.readString(path)));
        } else if (Files.isDirectory(path) && !path.endsWith("target") && !path.endsWith(".git")) {
            try (Stream<Path> children = Files.list(path)) {
                for (Path child : children.toList()) {
                    readSources(child);
                }
            }
        }
    }

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md"), ROOT.resolve("CONTRIBUTING.md")), docs)
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaBlockIsQuotedFromCompiledCode(Path page) throws IOException {
        assertThat(JAVA_BLOCK
                        .matcher(Files.readString(page))
                        .results()
                        .map(block -> block.group(1))
                        .filter(block -> !quoted(block)))
                .as("Java in %s that no source file holds", page.getFileName())
                .isEmpty();
    }

    @Test
    void codeThatNoFileHoldsIsNoticed() {
        assertThat(quoted("public long nextId() {\n// ...\nreturn issuer.nextId();"))
                .isTrue();
        assertThat(quoted("public long " + "nextKey() {")).isFalse();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(Path page) throws IOException {
        Matcher link = LINK.matcher(Files.readString(page));
        while (link.find()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).as("a link in %s", page.getFileName()).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target))
                        .as("%s in %s", link.group(), page.getFileName())
                        .contains(link.group(2));
            }
        }
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(Files.readString(ROOT.resolve("README.md")))
                .contains(pages().stream()
                        .skip(2)
                        .map(page -> "(docs/" + page.getFileName() + ")")
                        .toList());
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.matches("#+ .*"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^a-z0-9 _-]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    /** Whether one file holds the block's parts in order. A line of {@code // ...} stands for lines left out. */
    private static boolean quoted(String block) {
        List<String> parts = GAP.splitAsStream(block).map(ManualTest::squeezed).toList();
        return SOURCES.stream().anyMatch(source -> {
            int from = 0;
            for (String part : parts) {
                int at = source.indexOf(part, from);
                if (at < 0) {
                    return false;
                }
                from = at + part.length();
            }
            return true;
        });
    }

    private static String squeezed(String code) {
        return code.replaceAll("\\s+", "");
    }
}
