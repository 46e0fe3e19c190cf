package io.firnid.conventions;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.internal.SettingKeys;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SettingsTableTest {
    @Test
    void theReferenceListsEverySetting() {
        assertThat(Pattern.compile("(?m)^\\| `firnid\\.([a-z.-]+)(?:<name>)?` \\|")
                        .matcher(Manual.read(Path.of("docs/reference.md")))
                        .results()
                        .map(row -> row.group(1)))
                .containsExactlyInAnyOrderElementsOf(SettingKeys.KNOWN);
    }
}
