package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Token;
import java.util.ArrayList;
import java.util.List;

/** Finds calls for the sequences that a migration retires. They are named in strings, which no analysis looks into. */
record SequenceCalls(Shape shape, List<String> path) {
    /**
     * What a statement does with them, each to follow its function's name.
     *
     * @param inserted the table of the function's last insert, which {@code lastval} refers to
     */
    List<String> in(String sql, String inserted) {
        List<String> calls = new ArrayList<>();
        TokenSpan tokens = TokenSpan.of(sql);
        for (int i = 0; i < tokens.size() && !shape.spent.isEmpty(); i++) {
            String function = tokens.at(i).name();
            if (!tokens.at(i + 1).is("(") || !function.matches("(?:curr|next|set|last)val")) {
                continue;
            }
            List<TokenSpan> strings = tokens.from(i + 1).to(12).inside().tokens().stream()
                    .filter(token -> token.kind() == Token.Kind.STRING)
                    .map(token -> TokenSpan.of(token.content()))
                    .toList();
            for (Shape.Spent spent : shape.spent) {
                Table table = spent.table();
                TokenSpan sequence = TokenSpan.of(String.valueOf(spent.sequence()));
                boolean named = strings.size() == 2
                        ? names(strings.get(0), table.schema(), table.name())
                                && strings.get(1).text().equals(spent.column())
                        : strings.size() == 1
                                && names(
                                        strings.get(0),
                                        sequence.at(0).name(),
                                        sequence.at(2).name());
                if (function.equals("lastval")
                        ? inserted.equals(table.label())
                        : named && (spent.dropped() || function.equals("currval"))) {
                    calls.add("calls " + function + " for the sequence of " + table + "." + spent.column() + ", which "
                            + (spent.dropped() ? "is dropped" : "inserts no longer draw from"));
                }
            }
        }
        return calls;
    }

    private boolean names(TokenSpan spelt, String schema, String name) {
        return spelt.at(spelt.size() - 1).name().equals(name)
                && (spelt.size() == 1
                        ? path.contains(schema)
                        : spelt.at(0).name().equals(schema));
    }
}
