package io.firnid.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.firnid.FirnidException;
import io.firnid.migrations.report.Finding;
import java.util.List;
import java.util.Objects;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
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
        header = "Move PostgreSQL tables onto time-ordered keys, and read such keys.",
        customSynopsis = "firnid COMMAND [OPTIONS]",
        description = {"%nExample:", "  firnid inspect --url postgres://owner@localhost/shop"},
        sortOptions = false,
        subcommands = {
            InspectCommand.class,
            PrepareCommand.class,
            MigrateCommand.class,
            VerifyCommand.class,
            RevertCommand.class,
            StatusCommand.class,
            PaceCommand.class,
            RollbackCommand.class,
            MapCommand.class,
            DecodeCommand.class,
            RangeCommand.class,
            LeasesCommand.class,
            FenceCommand.class,
            InstallCommand.class,
            HelpCommand.class
        },
        versionProvider = Firnid.Version.class,
        footer = {
            "%nRun `firnid COMMAND --help` for a command's options. Commands connect as psql does: through --url, or the PG* variables and ~/.pgpass.",
            "%nThe exit status is 0 if all is well, 1 after a refusal, a failure or trouble found, and 2 if the"
                    + " arguments cannot be read."
        })
public final class Firnid {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int USAGE_ERROR = 2;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show the help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the result or the failure as JSON.")
    boolean json;

    final Terminal terminal;

    final FailureMessages failures;

    /** Held back until the command ends, so that a failure joins it in one document. */
    private @Nullable JsonElement result;

    Firnid(Terminal terminal, String... arguments) {
        this.terminal = terminal;
        this.failures = new FailureMessages(arguments);
    }

    /** Runs the command and exits. */
    public static void main(String[] arguments) {
        // The driver would log its own account of a failure, with a stack trace and perhaps the URL.
        LogManager.getLogManager().reset();
        System.exit(run(Terminal.system(), arguments));
    }

    static int run(Terminal terminal, String... arguments) {
        Firnid firnid = new Firnid(terminal, arguments);
        int status = firnid.commandLine()
                .setParameterExceptionHandler((e, all) -> {
                    // The parser may have given up before it came to the flag.
                    firnid.json |= List.of(all).contains("--json");
                    firnid.fail(new Failure("usage", false, firnid.failures.redact(usageError(e))), List.of());
                    return USAGE_ERROR;
                })
                .setExecutionExceptionHandler(
                        (e, command, parsed) -> firnid.fail(firnid.failures.describe(e), Failure.findings(e)))
                .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
        if (firnid.result != null) {
            terminal.out().println(Json.GSON.toJson(firnid.result));
        }
        if (terminal.out().checkError() && status == OK) {
            terminal.warn("firnid: The output could not be written whole.");
            return FAILED;
        }
        return status;
    }

    CommandLine commandLine() {
        return HelpLayout.applyTo(new CommandLine(this))
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true);
    }

    private static String usageError(ParameterException e) {
        String hint = e instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? " Did you mean " + unmatched.getSuggestions().get(0) + "?"
                : "";
        String cause =
                String.valueOf(e.getCause() instanceof FirnidException ours ? ours.getMessage() : e.getMessage());
        return cause + (cause.endsWith(".") ? "" : ".") + hint + " See `"
                + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`.";
    }

    /** Prints a command's result: the value as JSON if that was asked for, and otherwise whatever the text prints. */
    void print(Object value, Runnable text) {
        if (json) {
            result = Json.GSON.toJsonTree(value);
        } else {
            text.run();
        }
    }

    /** Says why the command fails, and returns its exit status. */
    int fail(Failure failure, List<Finding> findings) {
        terminal.out().flush();
        terminal.warn("firnid: " + failure.message());
        return failQuietly(failure, findings);
    }

    /** The same, where the text of the result has said it. */
    int failQuietly(Failure failure, List<Finding> findings) {
        if (json) {
            JsonObject document = result instanceof JsonObject object ? object : new JsonObject();
            document.add("error", Json.GSON.toJsonTree(failure));
            if (!findings.isEmpty()) {
                JsonArray all = Json.GSON.toJsonTree(FindingReport.of(findings)).getAsJsonArray();
                all.addAll(requireNonNullElse(document.getAsJsonArray("findings"), new JsonArray()));
                document.add("findings", all);
            }
            result = document;
        }
        return FAILED;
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
