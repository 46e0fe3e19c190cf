package io.firnid.hibernate.internal;

import io.firnid.ConfigurationException;
import io.firnid.PublicId;
import io.firnid.hibernate.GeneratedPublicId;
import io.firnid.hibernate.GeneratedShortKey;
import io.firnid.hibernate.internal.RequiredColumn.ColumnRole;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.engine.spi.Status;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** The public ID attributes of a factory's entities, and the short keys that stand in for them. Immutable once made. */
final class PublicIdAttributes {
    private record Attribute(
            String name, Class<?> type, @Nullable GeneratedShortKey shortKey) {
        Object fresh(FactoryIds ids) {
            return shortKey == null ? random(type) : ids.nextShortKey(shortKey.space(), shortKey.length());
        }
    }

    private final Map<Class<?>, Set<Attribute>> attributes = new HashMap<>();
    private final Map<MappedColumn, ColumnRole> columns = new LinkedHashMap<>();

    PublicIdAttributes(Collection<PersistentClass> entities) {
        for (PersistentClass entity : entities) {
            for (Property property : entity.getPropertyClosure()) {
                if (AttributeMembers.annotation(entity.getMappedClass(), property.getName(), GeneratedPublicId.class)
                        .isPresent()) {
                    add(entity, property, null);
                }
                AttributeMembers.annotation(entity.getMappedClass(), property.getName(), GeneratedShortKey.class)
                        .ifPresent(shortKey -> add(entity, property, shortKey));
            }
        }
    }

    private void add(PersistentClass entity, Property property, @Nullable GeneratedShortKey shortKey) {
        Class<?> type = property.getType().getReturnedClass();
        if (shortKey == null && type != UUID.class && type != PublicId.class) {
            throw new ConfigurationException(entity.getEntityName() + "." + property.getName() + " is of type "
                    + type.getSimpleName() + ", which @GeneratedPublicId cannot fill. Make it a UUID or a PublicId.");
        }
        attributes
                .computeIfAbsent(entity.getMappedClass(), key -> new LinkedHashSet<>())
                .add(new Attribute(property.getName(), type, shortKey));
        MappedColumn.of(entity, property.getValue())
                .forEach(column -> columns.put(column, shortKey == null ? ColumnRole.PUBLIC_ID : ColumnRole.SHORT_KEY));
    }

    static Object random(Class<?> type) {
        PublicId id = PublicId.random();
        return type == PublicId.class ? id : id.uuid();
    }

    Map<MappedColumn, ColumnRole> columns() {
        return Collections.unmodifiableMap(columns);
    }

    /** Whether the object is an entity with a public ID. A proxy is not. */
    boolean covers(Object entity) {
        return attributes.containsKey(entity.getClass());
    }

    /** Fills the entity's empty public IDs, and returns the attributes that it filled. */
    List<AttributeMapping> assign(Object entity, SharedSessionContractImplementor session) {
        if (!covers(entity)) {
            return List.of();
        }
        EntityPersister persister = session.getEntityPersister(null, entity);
        List<AttributeMapping> filled = new ArrayList<>();
        for (Attribute attribute : attributesOf(entity)) {
            AttributeMapping mapping = persister.findAttributeMapping(attribute.name());
            if (mapping.getValue(entity) == null) {
                mapping.setValue(entity, attribute.fresh(FactoryIds.of(session)));
                filled.add(mapping);
            }
        }
        return filled;
    }

    /** Fills the empty public IDs among the values that are about to be written, and leaves the entity as it is. */
    void assign(Object entity, EntityPersister persister, @Nullable Object[] state, FactoryIds ids) {
        for (Attribute attribute : attributesOf(entity)) {
            int position = persister.findAttributeMapping(attribute.name()).getStateArrayPosition();
            if (state[position] == null) {
                state[position] = attribute.fresh(ids);
            }
        }
    }

    /** Puts back the public IDs that a managed entity's row has. */
    void restore(Object entity, EntityEntry entry, SharedSessionContractImplementor session) {
        if (!covers(entity)) {
            return;
        }
        Object[] row = entry.getLoadedState();
        if (row == null && entry.getStatus() == Status.MANAGED) {
            // Hibernate 6's update() and saveOrUpdate() attach an object without reading its row.
            row = session.getPersistenceContextInternal().getDatabaseSnapshot(entry.getId(), entry.getPersister());
        }
        for (Attribute attribute : attributesOf(entity)) {
            AttributeMapping mapping = entry.getPersister().findAttributeMapping(attribute.name());
            Object stored = row == null ? null : row[mapping.getStateArrayPosition()];
            if (stored != null && attribute.type().isInstance(stored) && !stored.equals(mapping.getValue(entity))) {
                mapping.setValue(entity, stored);
            }
        }
    }

    private Set<Attribute> attributesOf(Object entity) {
        return attributes.getOrDefault(entity.getClass(), Set.of());
    }
}
