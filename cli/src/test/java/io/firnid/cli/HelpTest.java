package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

class HelpTest {
    private static final Pattern SHELL_WORD = Pattern.compile("'[^']*'|\\S+");

    static CommandLine firnid() {
        return new Firnid(Terminal.system()).commandLine();
    }

    static List<String> commands() {
        return Stream.of(CommandHeading.values())
                .flatMap(heading -> heading.commands.stream())
                .toList();
    }

    @Test
    void theOverviewListsEveryCommandByTaskWithMigrationFirst() {
        String help = Run.of("--help").ok();

        assertThat(firnid().getSubcommands().keySet())
                .filteredOn(name -> !name.equals("help"))
                .containsExactlyInAnyOrderElementsOf(commands());
        assertThat(headings(help)).startsWith("Example:", "Migrate tables:").endsWith("Output:");
        assertThat(help)
                .containsSubsequence(
                        commands().stream().map(name -> "\n  " + name + "  ").toList());
        assertThat(parsedCommand(firstExample(help))).isEqualTo("inspect");
    }

    @ParameterizedTest
    @MethodSource("commands")
    void oneExampleAndTheCommonOptionsComeBeforeAnyOtherOptions(String command) {
        String help = Run.of(command, "--help").ok();

        assertThat(headings(help))
                .filteredOn(heading -> !heading.equals("Arguments:"))
                .startsWith("Example:", "Common options:");
        assertThat(parsedCommand(firstExample(help))).isEqualTo(command);
        assertThat(Run.of("help", command).ok()).isEqualTo(help);
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyFurtherExampleParsesAndFitsOnItsLine(String command) {
        List<String> help = Run.of(command, "--help").ok().lines().toList();
        List<String> examples = help.stream()
                .dropWhile(line -> !line.equals("More examples:"))
                .skip(1)
                .toList();

        assertThat(examples)
                .allSatisfy(example -> assertThat(parsedCommand(example)).isEqualTo(command));
    }

    @Test
    void everyCommandLineInTheManualParses() throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> pages = Files.list(Path.of(System.getProperty("firnid-test.root"), "docs"))) {
            for (Path page :
                    pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                lines.addAll(Files.readAllLines(page));
            }
        }

        assertThat(lines)
                .filteredOn(line -> line.strip().startsWith("firnid "))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(parsedCommand(" " + line)).isIn(commands()));
    }

    @Test
    void everyOptionHasOneHeadingAndNoHeadingNamesAnUnknownOption() {
        CommandLine firnid = firnid();
        List<String> declared = Stream.concat(Stream.of(firnid), firnid.getSubcommands().values().stream())
                .flatMap(command -> command.getCommandSpec().options().stream())
                .map(HelpTest::flag)
                .distinct()
                .toList();

        assertThat(Stream.of(OptionHeading.values()).flatMap(heading -> heading.flags.stream()))
                .containsExactlyInAnyOrderElementsOf(declared);
    }

    private static String flag(OptionSpec option) {
        return Stream.of(option.names())
                .filter(name -> name.startsWith("--"))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> headings(String help) {
        return help.lines().filter(line -> line.matches("[A-Z][\\w ]+:")).toList();
    }

    private static String firstExample(String help) {
        List<String> lines = help.lines().toList();
        int heading = lines.indexOf("Example:");
        assertThat(lines.get(heading + 2)).as("the line after the one example").isEmpty();
        return lines.get(heading + 1);
    }

    /** Parses what a shell would pass to the command, and runs nothing. */
    private static String parsedCommand(String example) {
        assertThat(example).contains(" firnid ");
        String[] arguments = SHELL_WORD
                .matcher(example.replaceFirst(".* firnid ", "").replaceFirst(" > .*", ""))
                .results()
                .map(word -> word.group().replace("'", ""))
                .toArray(String[]::new);
        return firnid().parseArgs(arguments).subcommand().commandSpec().name();
    }
}
