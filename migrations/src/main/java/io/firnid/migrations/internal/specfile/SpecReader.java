package io.firnid.migrations.internal.specfile;

import io.firnid.ConfigurationException;
import io.firnid.internal.SettingKeys;
import io.firnid.internal.UserText;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.UserInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads the tables of a spec file. Every refusal is a {@link ConfigurationException} that names the file and line. */
final class SpecReader {
    static final String TABLES = "tables";

    /** Unquoted, YAML readers take these for no value, or for a truth value. */
    private static final Pattern NOTHING = Pattern.compile("(?i)|~|null");

    private static final Pattern TRUTH = Pattern.compile("(?i)true|false|yes|no|on|off");
    private static final int LONGEST_LIST = 1000;

    private record YamlEntry<K>(K key, Node at, Node value) {}

    private final YamlFile file;

    private SpecReader(YamlFile file) {
        this.file = file;
    }

    /** The tables, in the file's order. {@code name} stands for the file in messages. */
    static List<TableRequest> read(String name, InputStream in) throws IOException {
        YamlFile file = new YamlFile(name);
        List<TableRequest> tables =
                file.parse(in).map(new SpecReader(file)::tables).orElse(List.of());
        if (tables.isEmpty()) {
            throw new ConfigurationException(name + " names no table. List at least one under \"" + TABLES
                    + ":\", or write the file with `firnid inspect --write-spec`.");
        }
        return tables;
    }

    /** Whether text would be read as something else if it were not in quotes. */
    static boolean isKeyword(String text) {
        return NOTHING.matcher(text).matches() || TRUTH.matcher(text).matches();
    }

    private List<TableRequest> tables(Node root) {
        return entries(root, "\"" + TABLES + ":\"", SpecReader::section).stream()
                .flatMap(section ->
                        entries(section.value(), "a table's name and a colon, such as \"orders:\"", name -> name)
                                .stream())
                .map(this::table)
                .toList();
    }

    private TableRequest table(YamlEntry<String> entry) {
        TableRequest table = at(entry.at(), () -> UserInput.table(entry.key()));
        Map<TableOption, Integer> listed = new EnumMap<>(TableOption.class);
        for (YamlEntry<TableOption> option : entries(
                entry.value(), "an option and its value, such as \"created-at: created_at\"", SpecReader::option)) {
            table = switch (option.key().kind()) {
                case FLAG -> isOn(option) ? with(table, option.key(), option.at(), "") : table;
                case VALUE -> with(table, option.key(), option.value(), value(option.key(), option.value()));
                case LIST -> withEach(table, option, listed);
            };
        }
        return table;
    }

    private TableRequest withEach(TableRequest table, YamlEntry<TableOption> option, Map<TableOption, Integer> listed) {
        List<Node> items = option.value() instanceof SequenceNode list
                ? list.getValue()
                : isEmpty(option.value()) ? List.of() : List.of(option.value());
        int count = listed.merge(option.key(), items.size(), Integer::sum);
        if (count > LONGEST_LIST) {
            throw file.error(
                    option.at(),
                    option.key() + " lists " + count + " values. At most " + LONGEST_LIST + " are allowed.");
        }
        TableRequest result = table;
        for (Node item : items) {
            result = with(result, option.key(), item, value(option.key(), item));
        }
        return result;
    }

    private TableRequest with(TableRequest table, TableOption option, Node node, String value) {
        return at(node, () -> option.apply(table, option.toString(), value));
    }

    private boolean isOn(YamlEntry<TableOption> option) {
        String text = scalar(option.value(), option.key() + " takes true or false.");
        return at(option.value(), () -> UserText.flag(option.key().toString(), text));
    }

    /** Without this, {@code public-id: false} would add a column named "false". */
    private String value(TableOption option, Node node) {
        String text = scalar(node, option + " takes plain text here. If the text holds \": \", put it in quotes.");
        if (text.isEmpty()) {
            throw file.error(node, option + " has no value. Give one, or remove the line.");
        }
        if (((ScalarNode) node).isPlain() && isKeyword(text)) {
            throw file.error(
                    node,
                    option + " cannot be " + text + ". Remove the line or, if that is a name, put it in quotes."
                            + (option == TableOption.PUBLIC_ID
                                    ? " For no public ID, write \"" + TableOption.WITHOUT_PUBLIC_ID + ": true\"."
                                    : ""));
        }
        return text;
    }

    /** The entries of a mapping. Two spellings of one key count as a repeat. */
    private <K> List<YamlEntry<K>> entries(Node node, String expected, Function<String, K> meaning) {
        if (isEmpty(node)) {
            return List.of();
        }
        if (!(node instanceof MappingNode mapping)) {
            throw file.error(
                    node,
                    "Expected " + expected + ", but found "
                            + (node instanceof ScalarNode text
                                    ? UserText.quote(text.getValue()) + ". A key ends with a colon and a space."
                                    : "a list. Remove the hyphens."));
        }
        List<YamlEntry<K>> entries = new ArrayList<>();
        Map<K, YamlEntry<K>> seen = new HashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            Node at = tuple.getKeyNode();
            String text = scalar(at, "Expected " + expected + ".");
            K key = at(at, () -> {
                TableOption.requireShort("This key", text);
                return meaning.apply(text);
            });
            YamlEntry<K> entry = new YamlEntry<>(key, at, tuple.getValueNode());
            YamlEntry<K> first = seen.putIfAbsent(key, entry);
            if (first != null && !mayRepeat(first, entry)) {
                throw file.error(
                        at,
                        UserText.quote(text) + " is already given on line " + YamlFile.line(first.at())
                                + ". Join the two, or remove one.");
            }
            entries.add(entry);
        }
        return entries;
    }

    /** A remedy gives lines to paste, and the table may have their options already. */
    private static boolean mayRepeat(YamlEntry<?> first, YamlEntry<?> again) {
        return first.key() instanceof TableOption option
                && (option.kind() == TableOption.Arity.LIST
                        || (option.kind() == TableOption.Arity.FLAG
                                && first.value() instanceof ScalarNode was
                                && again.value() instanceof ScalarNode now
                                && was.getValue().equalsIgnoreCase(now.getValue())));
    }

    private static String section(String key) {
        if (!SettingKeys.spells(key, TABLES)) {
            throw new ConfigurationException("There is no key " + UserText.quote(key) + ". The only key at the top is "
                    + TABLES + ": indent each table under it, and each option under its table.");
        }
        return TABLES;
    }

    private static TableOption option(String key) {
        Optional<TableOption> spelt = Stream.of(TableOption.values())
                .filter(option -> SettingKeys.spells(key, option.toString()))
                .findFirst();
        return spelt.orElseThrow(() -> new ConfigurationException("There is no option " + UserText.quote(key)
                + ". The nearest is "
                + Stream.of(TableOption.values())
                        .min(Comparator.comparingInt(
                                option -> SettingKeys.distance(UserText.word(key), option.toString())))
                        .orElseThrow()
                + "; correct or remove it."));
    }

    private String scalar(Node node, String otherwise) {
        if (node instanceof ScalarNode scalar) {
            // YAML keeps a no-break space at either end, where nobody sees it.
            return scalar.isPlain() ? UserText.strip(scalar.getValue()) : scalar.getValue();
        }
        throw file.error(node, otherwise);
    }

    private static boolean isEmpty(Node node) {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && NOTHING.matcher(scalar.getValue()).matches();
    }

    private <T> T at(Node node, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (ConfigurationException e) {
            throw file.error(node, String.valueOf(e.getMessage()));
        }
    }
}
