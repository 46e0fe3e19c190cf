package io.firnid.jdbc.internal;

import io.firnid.internal.lease.StoredNamespace;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import org.jspecify.annotations.Nullable;

/** Tells a break in the history that a restart of the server explains from one that it does not. Pure. */
final class Restarts {
    static final String SETTING = "firnid.postgres.lossless=true";

    /** {@code firnid._history} names a history by its server, and then by this if nothing shows more than a restart. */
    private static final String MARK = ":restart-";

    private Restarts() {}

    /**
     * The namespace's record moved to the view's history with its fence as it is; null unless the record was last
     * checked under another history of the same server, and the present one began with a restart.
     */
    static @Nullable NamespaceRecord carriedOver(StoreView view) {
        NamespaceRecord old = view.namespace();
        int mark = view.history().indexOf(MARK);
        if (old == null
                || mark < 0
                || old.history().equals(view.history())
                || !(old.history() + ":").startsWith(view.history().substring(0, mark + 1))) {
            return null;
        }
        return new StoredNamespace(
                old.revision() + 1, old.layout(), old.used(), old.regions(), view.history(), old.fence(), old.reach());
    }
}
