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
     * @param exhausted whether no later branch of it can be reached
     */
    private record OpenBlock(String word, TokenSpan subject, boolean exhausted, boolean reachable) {}

    private final Deque<OpenBlock> blocks = new ArrayDeque<>();
    private final @Nullable String table;

    TriggerBranches(@Nullable String table) {
        this.table = table;
    }

    boolean isReachable() {
        return blocks.isEmpty() || blocks.element().reachable();
    }

    /** Takes note of the word that a statement starts with. */
    void follow(String word, TokenSpan statement) {
        if (word.equals("begin") || word.equals("if") || word.equals("case")) {
            TokenSpan subject = word.equals("case") ? statement.before("when").from(1) : TokenSpan.EMPTY;
            blocks.push(new OpenBlock(word, subject, !isReachable(), isReachable()));
        }
        if (word.equals("end") && !statement.at(1).is("loop")) {
            blocks.poll();
        } else if (word.matches("if|else|else?if|when")
                && !blocks.isEmpty()
                && !blocks.element().word().equals("begin")) {
            OpenBlock last = blocks.pop();
            TokenSpan condition = word.equals("else")
                    ? TokenSpan.EMPTY
                    : statement.before("then").from(1);
            Optional<Boolean> holds = last.subject().isEmpty()
                    ? holds(condition)
                    : isTableNameVariable(last.subject()) ? containsTable(condition) : Optional.empty();
            blocks.push(new OpenBlock(
                    last.word(),
                    last.subject(),
                    last.exhausted() || holds.orElse(false),
                    !last.exhausted() && holds.orElse(true)));
        }
    }

    private Optional<Boolean> holds(TokenSpan condition) {
        TokenSpan test = condition.inside().size() == condition.size() - 2 ? condition.inside() : condition;
        TokenSpan first = test.before("and");
        if (test.has("or") || !isTableNameVariable(first.to(1))) {
            return Optional.empty();
        }
        Optional<Boolean> holds =
                first.at(1).is("in") ? containsTable(first.from(2).inside()) : containsTable(first.from(2));
        if (first.at(1).is("<>") || first.at(1).is("!=")) {
            holds = holds.map(equal -> !equal);
        } else if (!first.at(1).is("=") && !first.at(1).is("in")) {
            return Optional.empty();
        }
        return holds.filter(known -> !known || !test.has("and"));
    }

    private Optional<Boolean> containsTable(TokenSpan list) {
        List<TokenSpan> items = list.split(",");
        return items.isEmpty()
                        || !items.stream()
                                .allMatch(item -> item.size() == 1 && item.at(0).kind() == Token.TokenKind.STRING)
                ? Optional.empty()
                : Optional.of(
                        items.stream().anyMatch(item -> item.at(0).content().equals(table)));
    }

    private boolean isTableNameVariable(TokenSpan span) {
        return table != null
                && span.size() == 1
                && (span.at(0).is("tg_table_name") || span.at(0).is("tg_relname"));
    }
}
