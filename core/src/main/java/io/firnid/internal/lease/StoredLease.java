package io.firnid.internal.lease;

import io.firnid.lease.LeaseRecord;

public record StoredLease(
        int datacenter,
        int machine,
        String token,
        String stamp,
        long revision,
        long ceiling,
        String holder,
        long clockOffset)
        implements LeaseRecord {
    @Override
    public String text() {
        return RecordFormat.write(this);
    }
}
