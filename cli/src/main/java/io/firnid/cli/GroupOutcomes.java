package io.firnid.cli;

import io.firnid.FirnidException;
import io.firnid.migrations.report.Finding;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What became of each group or schema of one command. A failure of one does not stop the others, unless the connection is lost. */
final class GroupOutcomes {
    /** @param outcome done, nothing to do, planned, failed or not tried */
    record GroupOutcome(
            @Nullable String schema,
            List<String> tables,
            String outcome,
            @Nullable Failure error) {
        String name() {
            String names = String.join(", ", tables.subList(0, Math.min(5, tables.size())))
                    + (tables.size() > 5 ? " and " + (tables.size() - 5) + " more" : "");
            return schema == null ? names : tables.isEmpty() ? schema : schema + " (" + names + ")";
        }
    }

    private static final int MAX_SHOWN = 20;

    private final Firnid firnid;
    private final Connection connection;
    private final Consumer<String> onFailure;
    private final List<GroupOutcome> all = new ArrayList<>();
    private final Set<Finding> findings = new LinkedHashSet<>();

    /** @param onFailure hears of each failure at once */
    GroupOutcomes(Firnid firnid, Connection connection, Consumer<String> onFailure) {
        this.firnid = firnid;
        this.connection = connection;
        this.onFailure = onFailure;
    }

    List<GroupOutcome> all() {
        return all;
    }

    void add(String schema, List<String> tables, String outcome) {
        all.add(new GroupOutcome(schema.isEmpty() ? null : schema, tables, outcome, null));
    }

    /** The result of the work, unless it fails. Work for no schema and no group is the whole command, and so its failure is thrown. */
    <T> Optional<T> attempt(String schema, List<String> tables, Supplier<T> work) throws SQLException {
        if (schema.isEmpty() && tables.isEmpty()) {
            return Optional.of(work.get());
        }
        if (connection.isClosed()) {
            add(schema, tables, "not tried");
            return Optional.empty();
        }
        try {
            return Optional.of(work.get());
        } catch (FirnidException e) {
            GroupOutcome failed =
                    new GroupOutcome(schema.isEmpty() ? null : schema, tables, "failed", firnid.failures.describe(e));
            all.add(failed);
            findings.addAll(Failure.findings(e));
            onFailure.accept("Failed: " + failed.name() + ". The reason follows at the end.");
            return Optional.empty();
        }
    }

    /** Names what has failed, each reason once, and returns the exit status. */
    int finish() {
        Map<Failure, List<String>> failed = new LinkedHashMap<>();
        all.forEach(each -> Optional.ofNullable(each.error())
                .ifPresent(error -> failed.computeIfAbsent(error, absent -> new ArrayList<>())
                        .add(each.name())));
        if (failed.isEmpty()) {
            return Firnid.OK;
        }
        StringBuilder message =
                new StringBuilder("Not all is done. What is done is kept, and the same command goes on from there.");
        failed.entrySet().stream().limit(MAX_SHOWN).forEach(reason -> {
            List<String> names = reason.getValue();
            message.append("\n\nFor ")
                    .append(String.join("; ", names.subList(0, Math.min(MAX_SHOWN, names.size()))))
                    .append(names.size() > MAX_SHOWN ? " and " + (names.size() - MAX_SHOWN) + " more" : "")
                    .append(":\n")
                    .append(reason.getKey().message());
        });
        message.append(
                failed.size() > MAX_SHOWN
                        ? "\n\nAnd " + (failed.size() - MAX_SHOWN) + " other reasons, which --json shows."
                        : "");
        // A retry helps if it helps any of them.
        Failure first = failed.keySet().stream()
                .filter(Failure::retry)
                .findFirst()
                .orElse(failed.keySet().iterator().next());
        return firnid.fail(new Failure(first.kind(), first.retry(), message.toString()), List.copyOf(findings));
    }
}
