package io.firnid.hibernate.internal;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.hibernate.Hibernate;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.MergeContext;
import org.hibernate.event.spi.MergeEvent;
import org.hibernate.event.spi.MergeEventListener;
import org.hibernate.event.spi.PersistContext;
import org.hibernate.event.spi.PersistEvent;
import org.hibernate.event.spi.PersistEventListener;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.jspecify.annotations.Nullable;

/**
 * Sets public IDs before Hibernate takes its snapshot of a new entity. Set any later, they would be null until the
 * flush, and would count as an altered natural ID. After that it keeps them as they are, in the object as in the row,
 * because Envers and the second-level cache copy from the object.
 */
final class PublicIdListeners implements PersistEventListener {
    private final PublicIdAttributes publicIds;

    /**
     * Merge copies from its argument, so the argument is lent a public ID for the length of the call. Weak, since a
     * merge that throws never takes it back.
     */
    private final Map<MergeEvent, List<AttributeMapping>> lent = Collections.synchronizedMap(new WeakHashMap<>());

    private PublicIdListeners(PublicIdAttributes publicIds) {
        this.publicIds = publicIds;
    }

    static void register(FactoryIds ids, EventListenerRegistry registry) {
        PublicIdAttributes publicIds = ids.publicIds();
        PublicIdListeners listeners = new PublicIdListeners(publicIds);
        registry.getEventListenerGroup(EventType.PERSIST).prependListener(listeners);
        registry.getEventListenerGroup(EventType.PERSIST_ONFLUSH).prependListener(listeners);
        // Hibernate refuses two listeners of one class, hence a subclass for each.
        registry.getEventListenerGroup(EventType.MERGE).prependListener(new MergeStep(listeners::beforeMerge) {});
        registry.getEventListenerGroup(EventType.MERGE).appendListener(new MergeStep(listeners::afterMerge) {});
        registry.getEventListenerGroup(EventType.FLUSH_ENTITY)
                .prependListener(
                        event -> publicIds.restore(event.getEntity(), event.getEntityEntry(), event.getSession()));
        // The object stays empty: the value is stored only if the row turns out to be new.
        registry.getEventListenerGroup(EventType.PRE_UPSERT).appendListener(event -> {
            publicIds.assign(event.getEntity(), event.getPersister(), event.getState(), ids);
            return false;
        });
    }

    @Override
    public void onPersist(PersistEvent event) {
        assignIfNew(event.getObject(), event.getSession());
    }

    @Override
    public void onPersist(PersistEvent event, PersistContext context) {
        onPersist(event);
    }

    private void beforeMerge(MergeEvent event) {
        List<AttributeMapping> filled = assignIfNew(event.getOriginal(), event.getSession());
        if (!filled.isEmpty()) {
            lent.put(event, filled);
        }
    }

    private void afterMerge(MergeEvent event) {
        Object original = event.getOriginal();
        List<AttributeMapping> filled = original != null && publicIds.covers(original) ? lent.remove(event) : null;
        if (filled != null) {
            filled.forEach(attribute -> attribute.setValue(original, null));
        }
        // A detached copy built by hand may lack the public ID, or bring another.
        Object result = event.getResult();
        if (result != null && Hibernate.isInitialized(result)) {
            Object managed = Hibernate.unproxy(result);
            EntityEntry entry =
                    event.getSession().getPersistenceContextInternal().getEntry(managed);
            if (entry != null) {
                publicIds.restore(managed, entry, event.getSession());
            }
        }
    }

    private List<AttributeMapping> assignIfNew(@Nullable Object entity, EventSource session) {
        if (entity == null
                || !publicIds.covers(entity)
                || !Hibernate.isInitialized(entity)
                || session.getPersistenceContextInternal().isEntryFor(entity)
                || Boolean.FALSE.equals(session.getEntityPersister(null, entity).isTransient(entity, session))) {
            return List.of();
        }
        return publicIds.assign(entity, session);
    }

    private abstract static class MergeStep implements MergeEventListener {
        private final Consumer<MergeEvent> step;

        MergeStep(Consumer<MergeEvent> step) {
            this.step = step;
        }

        @Override
        public void onMerge(MergeEvent event) {
            step.accept(event);
        }

        @Override
        public void onMerge(MergeEvent event, MergeContext context) {
            step.accept(event);
        }
    }
}
