package io.firnid.migrations.internal.specfile;

import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.NonPrintableStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;

/** Writes a spec file for a person to review. It opens with a summary, which ends at the first empty line. */
public final class SpecWriter {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_](?:[\\w./=+:-]*\\w)?");

    private final StringBuilder text = new StringBuilder();

    private SpecWriter() {}

    /**
     * The file's text.
     *
     * @param open the polymorphic references that the reader has to assign to tables
     * @param cautions what the summary says of the file as a whole
     */
    public static String write(List<Proposal> proposals, List<String> open, List<String> cautions) {
        List<Proposal> treated =
                proposals.stream().filter(table -> !table.options().isEmpty()).toList();
        List<Proposal> leftOut =
                proposals.stream().filter(table -> table.options().isEmpty()).toList();
        SpecWriter writer = new SpecWriter();
        writer.summary(proposals, treated);
        if (!open.isEmpty()) {
            writer.comment(
                    "",
                    "Polymorphic references that no table was found for: " + open.size() + ". They are listed below.");
        }
        cautions.forEach(caution -> writer.comment("", caution));
        writer.text.append('\n').append(SpecReader.TABLES).append(":\n");
        treated.forEach(writer::table);
        if (!open.isEmpty()) {
            writer.comment(
                    "",
                    "Add each of these as a " + TableOption.POLYMORPHIC_REFERENCE
                            + " to every table whose keys it holds, or will hold:");
            open.forEach(reference -> writer.comment("", "  " + reference));
            writer.text.append('\n');
        }
        if (!leftOut.isEmpty()) {
            writer.comment("", "Left out:");
            leftOut.forEach(
                    table -> writer.comment("", "  " + table.table() + ": " + String.join(" ", table.remarks())));
        }
        return writer.text.toString().stripTrailing() + "\n";
    }

    private void summary(List<Proposal> all, List<Proposal> treated) {
        long widened = treated.stream()
                .filter(table -> table.options().containsKey(TableOption.WIDEN_ONLY))
                .count();
        long needZone = all.stream().filter(Proposal::needsZone).count();
        List<Proposal.Guess> guesses =
                treated.stream().flatMap(table -> table.guesses().stream()).toList();
        long confirmed = guesses.stream().filter(Proposal.Guess::confirmed).count();
        comment(
                "",
                "Tables that get new keys: " + (treated.size() - widened) + ". Only widened: " + widened
                        + ". Left out: " + (all.size() - treated.size()) + ".");
        if (needZone > 0) {
            comment(
                    "",
                    "Tables that could get new keys, but whose times have no zone: " + needZone
                            + ". Write the file again with --zone.");
        }
        if (confirmed > 0) {
            comment(
                    "",
                    "References without a foreign key that are guessed, and declared below: " + confirmed
                            + ". Check each, since its values are rewritten.");
        }
        if (guesses.size() > confirmed) {
            comment(
                    "",
                    "Doubtful ones, which stand as comments: " + (guesses.size() - confirmed)
                            + ". Remove the # from each that is right, and list the others under not-referenced-by.");
        }
    }

    private void table(Proposal table) {
        table.remarks().forEach(remark -> comment("  ", remark));
        text.append("  ").append(scalar(table.table())).append(":\n");
        new TreeMap<>(table.options())
                .forEach((option, value) -> text.append("    " + option + ": "
                        + (option.kind() == TableOption.Arity.FLAG ? "true" : scalar(value)) + "\n"));
        table.guesses().stream()
                .collect(Collectors.groupingBy(Proposal.Guess::option, TreeMap::new, Collectors.toList()))
                .forEach((option, guesses) -> {
                    text.append("    " + option + ":\n");
                    guesses.forEach(guess -> comment(
                            "      " + (guess.confirmed() ? "" : "# ") + "- " + scalar(guess.value()) + "  ",
                            "guess: " + guess.evidence()));
                });
        text.append('\n');
    }

    private void comment(String before, String remark) {
        text.append(before).append("# ").append(YamlFile.printable(remark)).append('\n');
    }

    /** Any text as one line of YAML that reads back the same. */
    private static String scalar(String value) {
        if (PLAIN.matcher(value).matches() && !SpecReader.isKeyword(value)) {
            return value;
        }
        DumpSettings quoted = DumpSettings.builder()
                .setDefaultScalarStyle(ScalarStyle.DOUBLE_QUOTED)
                .setNonPrintableStyle(NonPrintableStyle.ESCAPE)
                .setSplitLines(false)
                .build();
        return new Dump(quoted).dumpToString(value).stripTrailing();
    }
}
