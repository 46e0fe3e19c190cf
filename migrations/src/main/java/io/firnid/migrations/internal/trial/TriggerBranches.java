package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.sql.Token;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells which branches of a trigger function are meant for other tables, going by its tests of {@code TG_TABLE_NAME}. */
final class TriggerBranches {
    /**
     * An open block, {@code IF} or {@code CASE}.
     *
     * @param subject what a simple {@code CASE} compares
     * @param settled whether no later branch of it can be reached
     */
    private record Open(String word, TokenSpan subject, boolean settled, boolean live) {}

    private final Deque<Open> open = new ArrayDeque<>();
    private final @Nullable String table;

    TriggerBranches(@Nullable String table) {
        this.table = table;
    }

    boolean isLive() {
        return open.isEmpty() || open.element().live();
    }

    /** Takes note of the word that a statement starts with. */
    void follow(String word, TokenSpan statement) {
        if (word.equals("begin") || word.equals("if") || word.equals("case")) {
            TokenSpan subject = word.equals("case") ? statement.before("when").from(1) : TokenSpan.EMPTY;
            open.push(new Open(word, subject, !isLive(), isLive()));
        }
        if (word.equals("end") && !statement.at(1).is("loop")) {
            open.poll();
        } else if (word.matches("if|else|else?if|when")
                && !open.isEmpty()
                && !open.element().word().equals("begin")) {
            Open last = open.pop();
            TokenSpan condition = word.equals("else")
                    ? TokenSpan.EMPTY
                    : statement.before("then").from(1);
            Optional<Boolean> holds = last.subject().isEmpty()
                    ? holds(condition)
                    : isName(last.subject()) ? among(condition) : Optional.empty();
            open.push(new Open(
                    last.word(),
                    last.subject(),
                    last.settled() || holds.orElse(false),
                    !last.settled() && holds.orElse(true)));
        }
    }

    private Optional<Boolean> holds(TokenSpan condition) {
        TokenSpan test = condition.inside().size() == condition.size() - 2 ? condition.inside() : condition;
        TokenSpan first = test.before("and");
        if (test.has("or") || !isName(first.to(1))) {
            return Optional.empty();
        }
        Optional<Boolean> holds = first.at(1).is("in") ? among(first.from(2).inside()) : among(first.from(2));
        if (first.at(1).is("<>") || first.at(1).is("!=")) {
            holds = holds.map(equal -> !equal);
        } else if (!first.at(1).is("=") && !first.at(1).is("in")) {
            return Optional.empty();
        }
        return holds.filter(known -> !known || !test.has("and"));
    }

    private Optional<Boolean> among(TokenSpan list) {
        List<TokenSpan> items = list.split(",");
        return items.isEmpty()
                        || !items.stream()
                                .allMatch(item -> item.size() == 1 && item.at(0).kind() == Token.Kind.STRING)
                ? Optional.empty()
                : Optional.of(
                        items.stream().anyMatch(item -> item.at(0).content().equals(table)));
    }

    private boolean isName(TokenSpan span) {
        return table != null
                && span.size() == 1
                && (span.at(0).is("tg_table_name") || span.at(0).is("tg_relname"));
    }
}
