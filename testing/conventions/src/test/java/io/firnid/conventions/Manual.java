package io.firnid.conventions;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The project's pages and their code blocks. */
final class Manual {
    static final Path ROOT = Path.of(System.getProperty("firnid-test.root"));
    private static final Pattern BLOCK = Pattern.compile("```(\\w*)\n(.*?)```", Pattern.DOTALL);

    record Block(Path page, String language, String code) {}

    private Manual() {}

    static List<Path> pages() {
        return files().filter(file -> file.toString().endsWith(".md")).toList();
    }

    static List<Block> blocks() {
        return pages().stream()
                .flatMap(page -> BLOCK.matcher(read(page))
                        .results()
                        .map(block -> new Block(ROOT.relativize(page), block.group(1), block.group(2))))
                .toList();
    }

    static Stream<Path> files() {
        return filesIn(ROOT);
    }

    static String read(Path file) {
        try {
            return Files.readString(ROOT.resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Keeps out of {@code target}, where files come and go while another module builds. */
    private static Stream<Path> filesIn(Path path) {
        if (!Files.isDirectory(path)) {
            return Stream.of(path);
        }
        try (Stream<Path> children = Files.list(path)) {
            return children
                    .filter(child -> !child.endsWith("target") && !child.endsWith(".git"))
                    .sorted()
                    .toList()
                    .stream()
                    .flatMap(Manual::filesIn);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
