package io.firnid.migrations.internal.verify;

import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.numbering.Numbering;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.sql.Text;
import org.jspecify.annotations.Nullable;

/** Examines the rows that were given derived keys, in one scan. */
public final class KeyAudit {
    private KeyAudit() {}

    /**
     * Yields one row: {@code n} legacy rows, the {@code fingerprint} of their old and new keys, how many keys are
     * {@code foreign_keys} to the backfill, and how many are {@code mistimed}.
     *
     * @param time SQL for a row's time, or null if it cannot be read again
     * @param spill SQL for the milliseconds by which a key may lie after its row's time
     */
    public static String query(KeySpace space, Place key, String legacy, @Nullable String time, String spill) {
        long nodeMask = (1L << space.timeShift()) - (1L << space.layout().sequenceBits());
        String mistimed = time == null
                ? "false"
                : "CASE WHEN at BETWEEN " + Numbering.epoch(space) + " AND '9999-01-01Z' THEN (SELECT int8range(0, "
                        + spill
                        + ", '[]')) @> ((key >> " + space.timeShift() + ") - " + Numbering.millis(space, "at")
                        + ") END IS NOT TRUE";
        return Text.fill(
                """
                SELECT count(*) AS n, <fingerprint> AS fingerprint,
                       count(*) FILTER (WHERE (key & <node_mask>) <> <node> OR key NOT BETWEEN 0 AND <highest>) AS foreign_keys,
                       count(*) FILTER (WHERE <mistimed>) AS mistimed
                FROM (SELECT <key>, <legacy>, <time> FROM <table> WHERE <legacy> IS NOT NULL) legacy_rows(key, legacy, at)""",
                "fingerprint",
                Digest.ofPairs("legacy", "key"),
                "node_mask",
                nodeMask,
                "node",
                space.backfillBits(),
                "highest",
                space.layout().highestId(space.layout().end().minusMillis(1)),
                "mistimed",
                mistimed,
                "key",
                key.column().sql(),
                "legacy",
                legacy,
                "time",
                time == null ? "NULL::timestamptz" : time,
                "table",
                key.table().sql());
    }
}
