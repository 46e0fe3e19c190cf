package io.firnid.migrations.internal.finding;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.List;

/**
 * A read-only query that returns a message and a remedy for each problem, and no row when all is well. The same query
 * serves a dry run, the run and the printed script.
 */
public record Check(Code code, String subject, String query) {
    /** The SQLSTATE by which a script refuses, and by which a lock's holder learns that its plan is stale. */
    public static final String FAILED = "FN101";

    /** The SQLSTATE of a notice that is meant for the operator. */
    public static final String NOTE = "FN103";

    /**
     * A check that counts rows and has nothing to say if there are none.
     *
     * @param message holds {@code <rows>} where the count goes; what stands before it is a label, as it is
     * @param rows a {@code FROM} clause with its condition
     */
    public static Check ofRows(Code code, Object subject, String message, String remedy, String rows) {
        int at = message.lastIndexOf("<rows>");
        return new Check(
                code,
                subject.toString(),
                Template.of(
                                "SELECT <before> || <count> || <after>, <remedy> FROM (SELECT count(*) <rows>) counted(n) WHERE n > 0")
                        .with("before", literal(message.substring(0, at)))
                        .with("count", SqlText.rows("n"))
                        .with("after", literal(message.substring(at + "<rows>".length())))
                        .with("remedy", literal(remedy))
                        .with("rows", rows)
                        .fill());
    }

    /** A block that runs all the checks, then fails with every problem on a line of its own. */
    public static String raiseOnFailure(List<Check> checks) {
        StringBuilder body = new StringBuilder("DECLARE\n  problems text[];\n  found_now text[];\nBEGIN\n");
        for (Check check : checks) {
            // The server gives parallel workers to EXECUTE, but not to a query inside an assignment.
            String query = "SELECT ARRAY(SELECT rtrim(message || ' ' || remedy) FROM (" + check.query()
                    + ") found(message, remedy))";
            body.append("EXECUTE " + SqlText.quoted(query) + " INTO found_now;\nproblems := problems || found_now;\n");
        }
        return SqlText.block(body + Template.of("""
                IF cardinality(problems) > 0 THEN
                  RAISE EXCEPTION USING ERRCODE = '<state>', MESSAGE = array_to_string(problems, chr(10));
                END IF;
                END""").with("state", FAILED).fill());
    }

    /** A block that tells the operator the sentence that a query yields. */
    public static String noticeBlock(String query) {
        return SqlText.block(Template.of("BEGIN\n  RAISE NOTICE USING ERRCODE = '<state>', MESSAGE = (<query>);\nEND")
                .with("state", NOTE)
                .with("query", query)
                .fill());
    }
}
