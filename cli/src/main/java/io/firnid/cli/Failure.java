package io.firnid.cli;

import io.firnid.FirnidException;
import io.firnid.migrations.MigrationRefusedException;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.run.Backoff;
import io.firnid.migrations.report.Finding;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/**
 * A failure as a script reads it. The kinds are in the manual, and never change.
 *
 * @param retry whether the same command may succeed later, with nothing changed
 */
record Failure(String kind, boolean retry, String message) {
    /** What a command that only looks has found. */
    static Failure trouble(String message) {
        return new Failure("trouble", false, message);
    }

    static Failure of(Throwable failure, String message) {
        List<Finding> findings = findings(failure);
        if (!findings.isEmpty()) {
            boolean busy = findings.stream().allMatch(finding -> finding.code().equals(Code.OLD_SNAPSHOT.toString()));
            return new Failure(busy ? "busy" : "refused", busy, message);
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException e) {
                return ofState(String.valueOf(e.getSQLState()), message);
            }
        }
        return new Failure(
                failure instanceof FirnidException ? "input" : failure instanceof IOException ? "io" : "internal",
                false,
                message);
    }

    /** Those of a refusal, even one that came after part of the work. */
    static List<Finding> findings(Throwable failure) {
        if (failure instanceof MigrationRefusedException refused) {
            return refused.findings();
        }
        return (failure instanceof BlockedException ? failure : failure.getCause()) instanceof BlockedException refusal
                ? List.copyOf(refusal.findings())
                : List.of();
    }

    private static Failure ofState(String state, String message) {
        if (state.matches("28...|3D000|08004|42501")) {
            return new Failure("access", false, message);
        } else if (state.matches("08...|57P0.|53300|25P03")) {
            return new Failure("connection", true, message);
        } else if (state.matches("55P03|40001|40P01|57014")
                || List.of(Backoff.OUTLASTED, Backoff.UNSETTLED).contains(state)) {
            return new Failure("busy", true, message);
        }
        return new Failure("database", false, message);
    }
}
