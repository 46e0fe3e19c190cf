package io.firnid.conventions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    @ParameterizedTest
    @MethodSource("io.firnid.conventions.Manual#pages")
    void everyLinkLeadsSomewhere(Path page) {
        Matcher link = LINK.matcher(Manual.read(page));
        while (link.find()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).as("a link in %s", page).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as("%s in %s", link.group(), page).contains(link.group(2));
            }
        }
    }

    @Test
    void theReadmeListsEveryPageOfTheManual() {
        assertThat(Manual.read(Path.of("README.md")))
                .contains(Manual.pages().stream()
                        .filter(page -> page.getParent().endsWith("docs"))
                        .map(page -> "(docs/" + page.getFileName() + ")")
                        .toList());
    }

    private static List<String> anchors(Path page) {
        return Manual.read(page)
                .lines()
                .filter(line -> line.matches("#+ .*"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^a-z0-9 _-]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }
}
