package io.firnid.internal.lease;

import io.firnid.Layout;
import io.firnid.lease.NamespaceRecord;
import java.util.Map;

public record StoredNamespace(
        long revision,
        Layout layout,
        boolean used,
        Map<String, Integer> regions,
        String history,
        long fence,
        long reach)
        implements NamespaceRecord {
    public StoredNamespace {
        regions = Map.copyOf(regions);
    }

    @Override
    public String text() {
        return RecordFormat.write(this);
    }
}
