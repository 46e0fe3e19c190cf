package io.firnid.migrations.internal.specfile;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Parses a file of bounded size and depth into nodes, which know their lines. It constructs no object from a tag. */
record YamlFile(String name) {
    static final int MOST_BYTES = 2 << 20;
    private static final int DEEPEST = 8;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");

    /** The file's one document; empty if it holds only comments. */
    Optional<Node> parse(InputStream in) throws IOException {
        String text = text(in);
        // With a smaller buffer, the time to read one long line grows with the square of its length.
        LoadSettings settings =
                LoadSettings.builder().setBufferSize(text.length() + 2).build();
        StreamReader reader = new StreamReader(settings, text);
        try {
            return new ShallowComposer(settings, reader).getSingleNode();
        } catch (MarkedYamlEngineException e) {
            String context = e.getContextMark()
                    .map(start -> " (" + e.getContext() + ", from line " + line(Optional.of(start)) + ")")
                    .orElse("");
            throw invalid(line(e.getProblemMark()), e.getProblem() + context);
        } catch (ReaderException e) {
            String before = text.substring(0, Math.max(0, text.indexOf(e.getCodePoint())));
            throw error(
                    (before + ".").lines().count(),
                    "The character " + UserText.quote(Character.toString(e.getCodePoint()))
                            + " is not allowed in YAML. Remove it, and save the file as UTF-8.");
        } catch (YamlEngineException | IllegalArgumentException e) {
            // The library lets the second kind out for a tag or an escape that is malformed.
            throw invalid(reader.getLine() + 1L, String.valueOf(e.getMessage()));
        }
    }

    ConfigurationException error(Node node, String message) {
        return error(line(node), message);
    }

    static long line(Node node) {
        return line(node.getStartMark());
    }

    /** Text that can neither end a comment nor steer a terminal. */
    static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }

    private String text(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw new ConfigurationException(name + " is larger than the " + (MOST_BYTES >> 20)
                    + " MB that a spec file may have. Check that it is the right file, or split the migration.");
        }
        StringWriter text = new StringWriter();
        try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
            reader.transferTo(text);
        } catch (CharacterCodingException e) {
            throw new ConfigurationException(name + " is not UTF-8 text. Save it as UTF-8.", e);
        }
        return text.toString();
    }

    /** The parser's message may quote any amount of the file. */
    private ConfigurationException invalid(long line, String problem) {
        return error(
                line,
                "This is not valid YAML: " + (problem.length() > 300 ? problem.substring(0, 300) + "..." : problem)
                        + ". Use plain spaces, not tabs or no-break spaces, and put a value that holds punctuation in quotes.");
    }

    private ConfigurationException error(long line, String message) {
        return new ConfigurationException(name + ", line " + line + ": " + printable(message));
    }

    private static long line(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1L;
    }

    /** The library sets no limit on nesting, and would run out of stack. */
    private final class ShallowComposer extends Composer {
        private int depth;

        ShallowComposer(LoadSettings settings, StreamReader reader) {
            super(settings, new ParserImpl(settings, reader));
        }

        @Override
        protected SequenceNode composeSequenceNode(Optional<Anchor> anchor) {
            return nested(() -> super.composeSequenceNode(anchor));
        }

        @Override
        protected Node composeMappingNode(Optional<Anchor> anchor) {
            return nested(() -> super.composeMappingNode(anchor));
        }

        private <T extends Node> T nested(Supplier<T> collection) {
            if (++depth > DEEPEST) {
                throw error(
                        line(parser.peekEvent().getStartMark()),
                        "This is nested more than " + DEEPEST + " levels deep. A spec file needs four.");
            }
            T node = collection.get();
            depth--;
            return node;
        }
    }
}
