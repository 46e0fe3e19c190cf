package io.firnid.migrations.internal.sql;

import java.util.List;

/**
 * A check is a read-only query that returns one sentence for each problem, and no row when all is well. The same
 * query serves a dry run, the run and the printed script.
 */
public final class Checks {
    /** The SQLSTATE of problems that were found before any write. */
    public static final String REFUSED = "FN101";

    /** The SQLSTATE of a verification that failed. */
    public static final String UNVERIFIED = "FN102";

    /** The SQLSTATE of a notice that is meant for the operator. */
    public static final String NOTE = "FN103";

    private Checks() {}

    /** A block that runs all the checks, then fails with every problem on a line of its own. */
    public static String raising(String sqlState, List<String> checks) {
        StringBuilder body = new StringBuilder("DECLARE\n  problems text[];\n  found_now text[];\nBEGIN\n");
        // The server gives parallel workers to EXECUTE, but not to a query inside an assignment.
        checks.forEach(check -> body.append("EXECUTE " + Text.quoted("SELECT ARRAY(" + check + ")")
                + " INTO found_now;\nproblems := problems || found_now;\n"));
        return Text.block(body + Text.fill("""
                IF cardinality(problems) > 0 THEN
                  RAISE EXCEPTION USING ERRCODE = '<state>', MESSAGE = array_to_string(problems, chr(10));
                END IF;
                END""", "state", sqlState));
    }

    /** A block that tells the operator each sentence of a query. */
    public static String noting(String query) {
        return Text.block(Text.fill("""
                #variable_conflict use_column
                DECLARE
                  note text;
                BEGIN
                  FOR note IN <query> LOOP
                    RAISE NOTICE USING ERRCODE = '<state>', MESSAGE = note;
                  END LOOP;
                END""", "query", query, "state", NOTE));
    }

    /** SQL that spells a count as "1 row" or "12 rows". */
    public static String rows(String count) {
        return "(" + count + " || CASE " + count + " WHEN 1 THEN ' row' ELSE ' rows' END)";
    }
}
