package io.firnid.cli;

import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The headings under which the help and the manual list options, in order. They are not picocli's argument groups, because
 * those follow the classes that declare the options, and one heading draws on several classes.
 */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
enum OptionHeading {
    COMMON(
            "Common options",
            "--table",
            "--created-at",
            "--widen-only",
            "--spec",
            "--all",
            "--dry-run",
            "--follow",
            "--write-spec",
            "--pause",
            "--continue",
            "--from",
            "--to",
            "--form",
            "--type",
            "--max-clock-offset",
            "--url"),
    TIME(
            "Time of old rows",
            "--zone",
            "--created-at-epoch-seconds",
            "--created-at-epoch-millis",
            "--created-at-expression",
            "--created-at-of-parent",
            "--fallback-time",
            "--clamp-times"),
    KEYS(
            "Keys and public IDs",
            "--keep-keys",
            "--key-type",
            "--legacy-key",
            "--public-id",
            "--without-public-id",
            "--public-id-only",
            "--drop-public-ids"),
    REFERENCES(
            "References",
            "--referenced-by",
            "--polymorphic-reference",
            "--audited-in",
            "--not-referenced-by",
            "--keep-orphans",
            "--null-orphans"),
    RUNNING("How to run", "--accept", "--accept-key-literals", "--each-schema", "--in-place", "--revert"),
    PACE("Pace", "--rows-per-second", "--max-replica-lag", "--lock-timeout", "--patience"),
    ONLINE("Online mode", "--online", "--through", "--new-key", "--new-reference", "--fire-triggers"),
    REPLICATION("Logical replication", "--print-subscriber-sql", "--subscribers-ready"),
    LAYOUT("Key layout", "--layout", "--epoch", "--namespace", "--datacenter"),
    CONNECTION("Connection", "--user", "--password"),
    OUTPUT("Output", "--print-sql", "--verbose", "--json", "--help", "--version");

    final String title;
    final List<String> flags;

    OptionHeading(String title, String... flags) {
        this.title = title;
        this.flags = List.of(flags);
    }

    /** The options that a command's help lists here. */
    List<OptionSpec> options(CommandSpec command) {
        // Commands that share their options with migrate parse those of the online mode too, but have no use for them.
        if (this == ONLINE && command.findOption("--online") == null) {
            return List.of();
        }
        // prepare parses --print-sql only to say why it has no script.
        return flags.stream()
                .filter(flag -> !(flag.equals("--print-sql") && command.name().equals("prepare")))
                .map(command::findOption)
                .filter(Objects::nonNull)
                .toList();
    }
}
