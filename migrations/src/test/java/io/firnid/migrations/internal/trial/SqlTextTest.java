package io.firnid.migrations.internal.trial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.internal.sql.Definitions;
import io.firnid.migrations.internal.sql.Token;
import io.firnid.testkit.Fuzzer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** All that reads SQL text. To fuzz it: {@code ./mvnw -Dquick test -pl migrations -am -Dtest=SqlTextTest -Dfirnid-test.fuzz=600}. */
public class SqlTextTest {
    private static final String SAMPLE = """
            #variable_conflict use_column
            <<top>> DECLARE v CONSTANT int NOT NULL := (id)::integer; c CURSOR (k int) FOR SELECT (1)::bigint; a ALIAS FOR $1;
            BEGIN -- it's /* here */
              IF NEW.id > 0 THEN SELECT "a""b", E'\\'' INTO STRICT v, r.f FROM t; ELSE q := 'x ' || quote_ident(tg_table_name); END IF;
              FOR i IN REVERSE 9..1 BY 2 LOOP EXECUTE format('SELECT %1$s, %L, $1', q, v) INTO v USING NULL::bigint; END LOOP;
              FETCH c INTO v; CALL p(a => 1); CREATE TEMP TABLE t (id int); RAISE '%', $x$ ; $x$; RETURN QUERY TABLE t;
              CASE TG_TABLE_NAME WHEN 'item' THEN IF (tg_relname IN ('a') AND b) THEN PERFORM 1; END IF; END CASE;
            END {QUERY :rtable ({VAR :varno 1}) :constvalue 4 [ 1 0 ]}""";

    /** Called by Jazzer with each input. */
    public static void fuzzerTestOneInput(byte[] input) {
        read(new String(input, UTF_8));
    }

    private static void read(String sql) {
        int end = 0;
        for (Token token : Token.of(sql)) {
            if (token.start() < end || token.text().isEmpty() || !sql.startsWith(token.text(), token.start())) {
                throw new AssertionError("Out of place: " + token);
            }
            end = token.end();
            token.name();
            token.content();
        }
        if (Definitions.masked(sql).length() != sql.length()
                || !Definitions.replaceColumns(sql, Map.of()).equals(sql)
                || !Definitions.alike(sql, sql)) {
            throw new AssertionError("Altered: " + sql);
        }
        Definitions.uses(sql, "id");
        Definitions.usesRowField(sql, "id");
        Definitions.withoutIntegerCasts(sql, Set.of("id", "integer"));
        Definitions.withoutAddedCasts(sql);
        FunctionBody.read(sql, Map.of("tg_table_name", "shop"));
        QueryNode.parse(sql);
    }

    @Test
    @EnabledIfSystemProperty(named = Fuzzer.SECONDS, matches = "\\d+")
    void jazzerFindsNoCrashAndNoHang() throws Exception {
        Fuzzer.run(
                SqlTextTest.class,
                "sql-text",
                SAMPLE,
                "--instrumentation_includes=io.firnid.**",
                "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexRoadblocks:com.code_intelligence.jazzer.sanitizers.RegexInjection",
                "-max_len=4096",
                "-timeout=10");
    }

    @Test
    void aBodyIsTakenApartIntoItsQueries() {
        assertThat(FunctionBody.read(SAMPLE, Map.of("tg_table_name", "shop")))
                .map(statement ->
                        statement.line() + " " + statement.kind() + " " + statement.targets() + " " + statement.sql())
                .containsExactly(
                        "2 DECLARE [[v]] int",
                        "2 QUERY [[v]] SELECT (id)::integer",
                        "2 DECLARE [[k]] int",
                        "2 QUERY [] SELECT (1)::bigint",
                        "2 ALIAS [[a]] $1",
                        "4 QUERY [] SELECT NEW.id > 0",
                        "4 QUERY [[v], [r, f]] SELECT \"a\"\"b\", E'\\'' FROM t",
                        "4 QUERY [[q]] SELECT 'x ' || quote_ident(tg_table_name)",
                        "5 DECLARE [[i]] integer",
                        "5 QUERY [[i]] SELECT 9",
                        "5 QUERY [[i]] SELECT 1",
                        "5 QUERY [[v]] SELECT x shop, (v), (NULL::bigint)",
                        "6 QUERY [[v]] SELECT (1)::bigint",
                        "6 CALL [[p]] SELECT 1 AS a",
                        "6 CREATE_TABLE [[t]] (id int)",
                        "6 QUERY [] SELECT $x$ ; $x$",
                        "6 RETURN_QUERY [] TABLE t",
                        "7 QUERY [] SELECT TG_TABLE_NAME");
    }

    @Test
    void dynamicSqlThatDoublesAgainAndAgainIsGivenUp() {
        List<FunctionBody.Statement> statements =
                FunctionBody.read("q := 'SELECT 1';" + "q := q || q;".repeat(200) + "EXECUTE q", Map.of());
        assertThat(statements)
                .hasSize(202)
                .last()
                .extracting(FunctionBody.Statement::kind)
                .isEqualTo(FunctionBody.StatementKind.UNREADABLE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "{", "'", "\"", "$a", "/*", "format(", "case ", "into ", "a||", "\\", "execute 'a';"})
    void aLongRunOfOnePieceIsRead(String piece) {
        String sql = piece.repeat(3_000);
        read("execute " + sql);
        read(sql);
        assertThat(Token.of(sql)).allMatch(token -> token.end() <= sql.length());
    }
}
