package io.firnid.cli;

import static java.util.Objects.requireNonNull;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.OptionSpec;

/** Makes the help list commands and options under their headings. */
final class HelpLayout {
    private HelpLayout() {}

    static CommandLine applyTo(CommandLine firnid) {
        Map<String, IHelpSectionRenderer> sections = new HashMap<>(firnid.getHelpSectionMap());
        sections.remove(SECTION_KEY_COMMAND_LIST_HEADING);
        sections.remove(SECTION_KEY_COMMAND_LIST);
        // picocli would list the commands after the options.
        sections.put(SECTION_KEY_OPTION_LIST, help -> commands(help) + options(help));
        return firnid.setHelpSectionMap(sections).setUsageHelpWidth(100).setUsageHelpLongOptionsMaxWidth(28);
    }

    private static String commands(Help help) {
        if (help.subcommands().isEmpty()) {
            return "";
        }
        StringBuilder text = new StringBuilder();
        for (CommandHeading heading : CommandHeading.values()) {
            text.append(help.createHeading("%n%s:%n", heading.title));
            for (String name : heading.commands) {
                String summary = requireNonNull(help.subcommands().get(name)).header();
                text.append(String.format("  %-10s%s", name, summary));
            }
        }
        return text.toString();
    }

    private static String options(Help help) {
        StringBuilder text = new StringBuilder();
        for (OptionHeading heading : OptionHeading.values()) {
            List<OptionSpec> options = heading.options(help.commandSpec());
            if (!options.isEmpty()) {
                text.append(help.createHeading("%n%s:%n", heading.title));
                text.append(help.optionListExcludingGroups(options));
            }
        }
        return text.toString();
    }
}
