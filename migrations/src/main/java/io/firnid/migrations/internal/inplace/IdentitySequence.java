package io.firnid.migrations.internal.inplace;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.scope.Findings;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The sequence of an identity key. A migration drops it with the identity, and a revert makes it again. */
final class IdentitySequence {
    private IdentitySequence() {}

    /** Reports whatever else is built on it. */
    static void requireUnshared(Catalog catalog, Place key, Findings findings) throws SQLException {
        String sequence = key.column().sequence();
        if (key.column().identity().isEmpty() || sequence == null) {
            return;
        }
        for (String user : catalog.database().texts("""
                SELECT DISTINCT pg_describe_object(classid, objid, objsubid) FROM pg_depend JOIN pg_sequence ON seqrelid = refobjid
                WHERE refclassid = 'pg_class'::regclass AND deptype = 'n' AND seqrelid::regclass::text = ?""", sequence)) {
            findings.problem("The " + user + " uses " + sequence + ", which is dropped with the identity of " + key
                    + ". Give it a sequence of its own first.");
        }
    }

    /** Its comment and grants, as JSON for the key's record. */
    static String describe(Catalog catalog, String sequence) throws SQLException {
        return catalog.database().text("""
                SELECT jsonb_build_object('comment', obj_description(c.oid, 'pg_class'), 'grants', ARRAY(
                  SELECT jsonb_build_object('grantee', CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                                            'privilege', privilege_type, 'grantable', is_grantable)
                  FROM aclexplode(nullif(c.relacl, '{}')) WHERE grantee <> c.relowner))::text
                FROM pg_class c WHERE c.relkind = 'S' AND c.oid::regclass::text = ?""", sequence);
    }

    /** The statements that give them back. A role that has been dropped since is passed over. */
    static List<String> restore(Catalog catalog, KeyRecord record) throws SQLException {
        Optional<String> described = record.text("identity_sequence");
        if (described.isEmpty()) {
            return List.of();
        }
        return catalog.database().texts("""
                WITH recorded(name, facts) AS (SELECT ?::text, ?::jsonb)
                SELECT format('COMMENT ON SEQUENCE %s IS %L', name, facts ->> 'comment')
                FROM recorded WHERE facts ->> 'comment' IS NOT NULL
                UNION ALL
                SELECT format('GRANT %s ON SEQUENCE %s TO %s%s', privilege, name, grantee,
                              CASE WHEN grantable THEN ' WITH GRANT OPTION' END)
                FROM recorded, jsonb_to_recordset(facts -> 'grants') AS g(grantee text, privilege text, grantable boolean)
                WHERE grantee = 'PUBLIC' OR grantee IN (SELECT oid::regrole::text FROM pg_roles)""", record.text("sequence").orElseThrow(), described.get());
    }
}
