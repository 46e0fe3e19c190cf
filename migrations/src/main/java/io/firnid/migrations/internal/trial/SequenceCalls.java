package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Token;
import java.util.ArrayList;
import java.util.List;

/** Finds calls on the sequences that a migration retires. Those are named in strings, which the server does not analyse. */
record SequenceCalls(SimulatedSchema simulated, List<String> searchPath) {
    /**
     * Describes each such call in a statement, in words that follow the name of its function.
     *
     * @param lastInsertedTable the table of the function's last insert, which {@code lastval} refers to
     */
    List<String> findIn(String sql, String lastInsertedTable) {
        List<String> calls = new ArrayList<>();
        TokenSpan tokens = TokenSpan.of(sql);
        for (int i = 0; i < tokens.size() && !simulated.retiredSequences.isEmpty(); i++) {
            String function = tokens.at(i).name();
            if (!tokens.at(i + 1).is("(") || !function.matches("(?:curr|next|set|last)val")) {
                continue;
            }
            List<TokenSpan> strings = tokens.from(i + 1).to(12).inside().tokens().stream()
                    .filter(token -> token.kind() == Token.TokenKind.STRING)
                    .map(token -> TokenSpan.of(token.content()))
                    .toList();
            for (SimulatedSchema.RetiredSequence retired : simulated.retiredSequences) {
                Table table = retired.table();
                TokenSpan sequence = TokenSpan.of(String.valueOf(retired.sequence()));
                boolean named = strings.size() == 2
                        ? refersTo(strings.get(0), table.schema(), table.name())
                                && strings.get(1).text().equals(retired.column())
                        : strings.size() == 1
                                && refersTo(
                                        strings.get(0),
                                        sequence.at(0).name(),
                                        sequence.at(2).name());
                if (function.equals("lastval")
                        ? lastInsertedTable.equals(table.label())
                        : named && (retired.dropped() || function.equals("currval"))) {
                    calls.add("calls " + function + " for the sequence of " + table + "." + retired.column()
                            + ", which " + (retired.dropped() ? "is dropped" : "inserts no longer draw from"));
                }
            }
        }
        return calls;
    }

    private boolean refersTo(TokenSpan written, String schema, String name) {
        return written.at(written.size() - 1).name().equals(name)
                && (written.size() == 1
                        ? searchPath.contains(schema)
                        : written.at(0).name().equals(schema));
    }
}
