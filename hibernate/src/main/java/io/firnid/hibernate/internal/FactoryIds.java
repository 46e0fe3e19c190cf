package io.firnid.hibernate.internal;

import io.firnid.jdbc.ShortKeys;
import java.util.List;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.service.Service;
import org.jspecify.annotations.Nullable;

/** What all the generators of one session factory share. The integrator fills it; then threads may share it. */
final class FactoryIds implements Service {
    private volatile PublicIdAttributes publicIds = new PublicIdAttributes(List.of());
    private volatile @Nullable SchemaCheck schemaCheck;

    final LazyResource<IdSource> source = new LazyResource<>();
    final LazyResource<ShortKeys> shortKeys = new LazyResource<>();

    static FactoryIds of(SharedSessionContractImplementor session) {
        return FirnidServices.require(session.getFactory().getServiceRegistry(), FactoryIds.class);
    }

    void use(PublicIdAttributes publicIds, SchemaCheck schemaCheck) {
        this.publicIds = publicIds;
        this.schemaCheck = schemaCheck;
    }

    PublicIdAttributes publicIds() {
        return publicIds;
    }

    SchemaCheck schemaCheck() {
        SchemaCheck check = schemaCheck;
        if (check == null) {
            throw FirnidServices.notDiscovered();
        }
        return check;
    }

    long nextId(SharedSessionContractImplementor session) {
        return source.get(session).ids().getAsLong();
    }

    String nextShortKey(String space, int length) {
        return shortKeys.get(null).space(space, length).next();
    }

    void close() {
        source.close();
        shortKeys.close();
    }
}
