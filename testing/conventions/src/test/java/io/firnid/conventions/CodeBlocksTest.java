package io.firnid.conventions;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.conventions.Manual.Block;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The manual's code is quoted from files that the build uses, so it cannot drift from the product. {@link ManualSqlTest} runs
 * its SQL, the command's tests parse its command lines, and {@code .ci/adoption} applies its diffs and its dependencies.
 */
class CodeBlocksTest {
    private static final Pattern GAP = Pattern.compile("(?m)^\\s*// \\.\\.\\.$");
    private static final List<String> SOURCES = Manual.files()
            .filter(file ->
                    Manual.ROOT.relativize(file).toString().matches(".*src.(main|test).*\\.(java|yaml|properties)"))
            .map(file -> squeezed(Manual.read(file)))
            .toList();

    @Test
    void everyBlockIsInALanguageThatIsTestedOrIsAPicture() {
        assertThat(Manual.blocks())
                .extracting(Block::language)
                .containsOnly("java", "yaml", "properties", "sql", "sh", "diff", "xml", "text");
    }

    @Test
    void javaAndYamlAreQuotedFromSourceFiles() {
        assertThat(blocksIn("java", "yaml").filter(block -> !quoted(block.code())))
                .isEmpty();
    }

    @Test
    void everyPropertyIsSetBySomeApplicationOrTest() {
        assertThat(blocksIn("properties").flatMap(block -> block.code().lines()).filter(line -> !quoted(line)))
                .isEmpty();
    }

    @Test
    void codeThatNoFileHoldsIsNoticed() {
        assertThat(quoted("public long nextId() {\n// ...\nreturn issuer.nextId();"))
                .isTrue();
        assertThat(quoted("public long " + "nextKey() {")).isFalse();
    }

    private static Stream<Block> blocksIn(String... languages) {
        return Manual.blocks().stream().filter(block -> List.of(languages).contains(block.language()));
    }

    /** Whether one file holds the block's parts in order. A line of {@code // ...} stands for lines left out. */
    private static boolean quoted(String block) {
        List<String> parts =
                GAP.splitAsStream(block).map(CodeBlocksTest::squeezed).toList();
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
