package io.firnid.hibernate.internal;

import io.firnid.jdbc.ShortKeys;
import java.util.List;
import org.hibernate.service.Service;
import org.jspecify.annotations.Nullable;

/** What all the generators of one session factory share. Threads may share it. */
final class FactoryIds implements Service {
    private volatile PublicIds publicIds = new PublicIds(List.of());
    private volatile @Nullable IdSource source;

    /** Null unless an entity has a short key. */
    volatile @Nullable ShortKeys shortKeys;

    PublicIds publicIds() {
        return publicIds;
    }

    void use(PublicIds publicIds) {
        this.publicIds = publicIds;
    }

    void use(IdSource source) {
        this.source = source;
    }

    long nextId() {
        IdSource current = source;
        if (current == null) {
            throw FirnidServices.notDiscovered();
        }
        return current.ids().getAsLong();
    }

    void close() {
        IdSource current = source;
        if (current != null) {
            current.close();
        }
    }
}
