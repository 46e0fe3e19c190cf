package io.firnid.migrations.internal.specfile;

import java.util.List;
import java.util.Map;

/**
 * What a written spec file says about one table.
 *
 * @param table a spelling that leads back to the table
 * @param remarks for the reader; if there are no options, why the table is left out
 * @param options its treatment; none if it is left out
 * @param needsZone whether it could get new keys, were the zone of its times known
 */
public record Proposal(
        String table, List<String> remarks, Map<TableOption, String> options, List<Guess> guesses, boolean needsZone) {
    /** A likely reference. One that is not confirmed is written as a comment. */
    public record Guess(TableOption option, String value, boolean confirmed, String evidence) {}

    public static Proposal leftOut(String table, List<String> reasons, boolean needsZone) {
        return new Proposal(table, reasons, Map.of(), List.of(), needsZone);
    }
}
