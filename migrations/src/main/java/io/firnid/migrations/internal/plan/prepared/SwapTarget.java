package io.firnid.migrations.internal.plan.prepared;

import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.schema.Index;
import java.util.List;
import java.util.Map;

/** What a way adds to the copies, and what it does in the swap besides exchanging them for the tables. */
public interface SwapTarget {
    /** The indexes that the tables gain. */
    List<Index> newIndexes();

    /** For each key that gets a record, the name of the check that carries it. */
    Map<KeyChange, String> recordChecks();

    /** The statements that give the keys their sources, once the copies bear the tables' names. */
    List<String> sources();

    /** The last statements, once all that depended on the tables is back. */
    List<String> finish();
}
