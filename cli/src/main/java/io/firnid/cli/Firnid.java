package io.firnid.cli;

import io.firnid.FirnidException;
import io.firnid.migrations.MigrationRefusedException;
import java.util.Map;
import java.util.Objects;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code firnid} command. */
@Command(
        name = "firnid",
        description = "Moves PostgreSQL tables onto time-ordered keys, and reads such keys.",
        subcommands = {
            InspectCommand.class,
            PrepareCommand.class,
            MigrateCommand.class,
            VerifyCommand.class,
            RevertCommand.class,
            StatusCommand.class,
            RollbackCommand.class,
            DecodeCommand.class,
            RangeCommand.class,
            LeasesCommand.class,
            FenceCommand.class,
            InstallCommand.class,
            HelpCommand.class
        },
        versionProvider = Firnid.Version.class,
        footer = {
            "%nExamples:",
            "  firnid inspect --url postgres://app@localhost/shop",
            "  firnid migrate --table orders --created-at created_at --dry-run",
            "  firnid prepare --table orders --widen-only",
            "  firnid decode 738529527931269425",
            "%nThe exit status is 0 if all is well, 1 after a refusal, a failure or trouble found, and 2 if the"
                    + " arguments cannot be read."
        })
public final class Firnid {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int MISUSED = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    @Option(names = "--json", order = 99, scope = ScopeType.INHERIT, description = "Print the result as JSON.")
    boolean json;

    final Terminal terminal;

    private Firnid(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Runs the command and exits. */
    public static void main(String[] arguments) {
        // The driver would log its own account of a failure, with a stack trace and perhaps the URL.
        LogManager.getLogManager().reset();
        System.exit(run(Terminal.system(), arguments));
    }

    static int run(Terminal terminal, String... arguments) {
        Failures failures = new Failures(terminal, arguments);
        Firnid firnid = new Firnid(terminal);
        int status = new CommandLine(firnid)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(34)
                .setParameterExceptionHandler((e, all) -> misused(e, failures))
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    if (e instanceof MigrationRefusedException refusal) {
                        firnid.print(Map.of("findings", FindingReport.of(refusal.findings())), () -> {});
                    }
                    terminal.out().flush();
                    failures.report(e);
                    return FAILED;
                })
                .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
        if (terminal.out().checkError() && status == OK) {
            terminal.warn("firnid: The output could not be written whole.");
            return FAILED;
        }
        return status;
    }

    private static int misused(ParameterException e, Failures failures) {
        String hint = e instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? " Did you mean " + unmatched.getSuggestions().get(0) + "?"
                : "";
        String cause =
                String.valueOf(e.getCause() instanceof FirnidException ours ? ours.getMessage() : e.getMessage());
        failures.report(cause + (cause.endsWith(".") ? "" : ".") + hint + " See `"
                + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
        return MISUSED;
    }

    /** Prints a command's result: the value as JSON if that was asked for, and otherwise whatever the text prints. */
    void print(Object value, Runnable text) {
        if (json) {
            terminal.out().println(Json.GSON.toJson(value));
        } else {
            text.run();
        }
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "firnid "
                        + Objects.requireNonNullElse(
                                Firnid.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
