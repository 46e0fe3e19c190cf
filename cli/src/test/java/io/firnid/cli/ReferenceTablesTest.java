package io.firnid.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The manual's tables of commands and flags are made from the help, so they cannot drift from it. */
class ReferenceTablesTest {
    private static final Path PAGE = Path.of(System.getProperty("firnid-test.root"), "docs", "reference.md");
    private static final String UPDATE = "firnid-test.update-docs";

    /** Flags, and the words that Markdown would take for emphasis, HTML or a link. */
    private static final Pattern CODE = Pattern.compile("--[a-z-]+|[\\w:'=]*(?:[_*<]|://)[\\w*<>'=@/]*");

    private final CommandLine firnid = HelpTest.firnid();

    @Test
    void theManualHoldsTheCommandsAndFlagsOfTheHelp() throws IOException {
        String page = Files.readString(PAGE);
        String expected = withBlock(withBlock(page, "commands", commandTable()), "flags", flagTables());
        if (Boolean.getBoolean(UPDATE)) {
            Files.writeString(PAGE, expected);
        }

        assertThat(Files.readString(PAGE))
                .as("To rewrite the tables, run this test with -D%s=true", UPDATE)
                .isEqualTo(expected);
    }

    private static String withBlock(String page, String name, String text) {
        Matcher block = Pattern.compile("(?s)<!-- generated: " + name + " -->(.*?)<!-- end -->")
                .matcher(page);
        assertThat(block.find()).as("%s has a block for the %s", PAGE, name).isTrue();
        return page.substring(0, block.start(1)) + "\n\n" + text + "\n" + page.substring(block.end(1));
    }

    private String commandTable() {
        StringBuilder table = new StringBuilder(row("Task", "Command", "What it does") + row("---", "---", "---"));
        for (CommandHeading heading : CommandHeading.values()) {
            for (String name : heading.commands) {
                table.append(row(
                        name.equals(heading.commands.get(0)) ? heading.title : "",
                        "`" + name + "`",
                        markdown(command(name).usageMessage().header())));
            }
        }
        return table.toString();
    }

    private String flagTables() {
        return Stream.of(OptionHeading.values())
                .map(heading -> "### " + heading.title + "\n\n" + row("Flag", "Commands", "Meaning")
                        + row("---", "---", "---")
                        + heading.flags.stream()
                                .map(flag -> flagRows(heading, flag))
                                .collect(joining()))
                .collect(joining("\n"));
    }

    /** Where the commands describe a flag differently, each further description has a row with no flag in it. */
    private String flagRows(OptionHeading heading, String flag) {
        Map<String, OptionSpec> byCommand = new LinkedHashMap<>();
        for (String name : HelpTest.commands()) {
            OptionSpec option = command(name).findOption(flag);
            if (option != null && heading.options(command(name)).contains(option)) {
                byCommand.put(name, option);
            }
        }
        if (byCommand.isEmpty()) {
            byCommand.put("`firnid` itself", firnid.getCommandSpec().findOption(flag));
        }
        Map<String, List<String>> byMeaning = new LinkedHashMap<>();
        byCommand.forEach((name, option) -> byMeaning
                .computeIfAbsent(markdown(option.description()), absent -> new ArrayList<>())
                .add(name));
        String usage = usage(byCommand.values().iterator().next());
        StringBuilder rows = new StringBuilder();
        byMeaning.forEach((meaning, names) -> rows.append(row(
                rows.isEmpty() ? usage : "",
                names.equals(HelpTest.commands()) ? "all" : String.join(", ", names),
                meaning)));
        return rows.toString();
    }

    private static String usage(OptionSpec option) {
        String parameter = option.arity().max() == 0
                ? ""
                : option.arity().min() == 0 ? " [" + option.paramLabel() + "]" : " " + option.paramLabel();
        return "`" + String.join("`, `", option.names()) + parameter + "`";
    }

    private CommandSpec command(String name) {
        return firnid.getSubcommands().get(name).getCommandSpec();
    }

    private static String markdown(String[] lines) {
        return CODE.matcher(String.join(" ", lines)).replaceAll("`$0`");
    }

    private static String row(String... cells) {
        return Stream.of(cells)
                .map(cell -> cell.isEmpty() ? " " : " " + cell + " ")
                .collect(joining("|", "|", "|\n"));
    }
}
