package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.Witness;
import io.firnid.cli.NamespaceLeases.LeaseReport;
import io.firnid.internal.UserText;
import io.firnid.jdbc.internal.SchemaRevision;
import io.firnid.jdbc.internal.Witnesses;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "leases",
        header = "List who holds each machine ID, and what is wrong.",
        description = {
            "It reads the leases that are kept in PostgreSQL, and exits with 1 if something is wrong.",
            "%nExample:",
            "  firnid leases --url postgres://owner@localhost/shop"
        },
        footer = {"%nMore examples:", "  firnid leases --max-clock-offset 250ms --json"})
final class LeasesCommand extends Subcommand {
    record LeasesReport(List<LeaseReport> leases, List<Witness> witnesses, int schemaRevision, List<String> troubles) {}

    @Option(names = "--namespace", paramLabel = "NAME", description = "List only this namespace.")
    @Nullable
    String namespace;

    @Option(names = "--all", description = "Also list ended leases.")
    boolean all;

    @Option(
            names = "--max-clock-offset",
            paramLabel = "DURATION",
            description = "How far a node's clock may be from the database's: 1s by default.")
    String maxClockOffset = "1s";

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        Duration allowed = UserText.duration("--max-clock-offset", maxClockOffset);
        List<NamespaceLeases> namespaces;
        Witnesses witnesses;
        try (Connection connection = database.connect(terminal())) {
            namespaces = chosen(NamespaceLeases.read(connection));
            witnesses = Witnesses.of(connection);
        }
        List<String> troubles = new ArrayList<>();
        namespaces.forEach(namespaceLeases -> troubles.addAll(namespaceLeases.troubles(allowed)));
        if (witnesses.blindToFailover()) {
            troubles.add("No witness would notice a failover, so one could repeat keys. See history-marker above.");
        }
        LeasesReport report = new LeasesReport(
                namespaces.stream()
                        .flatMap(namespaceLeases -> namespaceLeases.leases().stream())
                        .filter(lease -> all || lease.live())
                        .toList(),
                witnesses.list(false),
                witnesses.revision(),
                troubles);
        firnid.print(report, () -> {
            if (report.leases().isEmpty()) {
                terminal().say("No machine ID is leased.");
            } else {
                terminal()
                        .table(
                                List.of(
                                        "NAMESPACE",
                                        "DATACENTER",
                                        "MACHINE",
                                        "HOLDER",
                                        "EXPIRES",
                                        "LEFT",
                                        "CLOCK OFFSET"),
                                report.leases().stream().map(LeasesCommand::row));
            }
            terminal()
                    .list(
                            "Witnesses of a failover, a restore or a copy",
                            report.witnesses().stream().map(LeasesCommand::line).toList());
            if (report.schemaRevision() < SchemaRevision.LATEST) {
                terminal()
                        .say("The firnid schema is at revision " + report.schemaRevision() + " of "
                                + SchemaRevision.LATEST + ". Run `firnid install` as its owner.");
            }
            terminal().list("Trouble", report.troubles());
        });
        return report.troubles().isEmpty()
                ? Firnid.OK
                : firnid.failQuietly(Failure.trouble(String.join(" ", report.troubles())), List.of());
    }

    private List<NamespaceLeases> chosen(List<NamespaceLeases> namespaces) {
        if (namespace == null) {
            return namespaces;
        }
        String name = UserText.word(namespace);
        return List.of(namespaces.stream()
                .filter(namespaceLeases -> namespaceLeases.namespace().equals(name))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException("There is no namespace " + UserText.quote(name)
                        + ". Use one of "
                        + namespaces.stream().map(NamespaceLeases::namespace).toList() + ".")));
    }

    private static String line(Witness witness) {
        return witness.name() + (witness.working() ? ": on" : ": off. " + witness.description());
    }

    private static List<String> row(LeaseReport lease) {
        return List.of(
                lease.namespace(),
                Integer.toString(lease.datacenter()),
                Integer.toString(lease.machine()),
                lease.holder(),
                Formats.time(lease.expiresAt()),
                lease.live() ? Formats.seconds(lease.millisLeft()) : "ended",
                String.format(Locale.ROOT, "%+d ms", lease.clockOffsetMillis()));
    }
}
