package io.firnid.spring.internal;

import io.firnid.hibernate.GeneratedPublicId;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;

/**
 * The public IDs that an aggregate has in the database, read when first asked for. Spring Data JDBC writes every
 * column of a root, and deletes and inserts its children, so nothing else would keep them. For one thread.
 */
final class StoredPublicIds {
    /** It names the class, because a property that two entities inherit is equal in both, and their keys may be too. */
    private record PropertyOfRow(
            Class<?> entity, String property, @Nullable Object key) {
        PropertyOfRow(RelationalPersistentProperty property, @Nullable Object key) {
            this(property.getOwner().getType(), property.getName(), key);
        }
    }

    private final RelationalMappingContext context;
    private final ObjectProvider<DataAccessStrategy> databases;
    private final Object aggregate;
    private @Nullable Map<PropertyOfRow, Object> values;

    StoredPublicIds(RelationalMappingContext context, ObjectProvider<DataAccessStrategy> databases, Object aggregate) {
        this.context = context;
        this.databases = databases;
        this.aggregate = aggregate;
    }

    /** Among several databases there is no telling which one the aggregate is being saved to. */
    boolean readable() {
        return databases.stream().count() == 1;
    }

    /** Null if the root or child is new, or has no key by which to know it. */
    @Nullable
    Object of(Object part, RelationalPersistentProperty property) {
        Map<PropertyOfRow, Object> known = values;
        if (known == null) {
            known = new HashMap<>();
            Object key = keyOf(aggregate);
            if (key != null && !entityOf(aggregate).isNew(aggregate) && readable()) {
                collect(databases.getObject().findById(key, aggregate.getClass()), known);
            }
            values = known;
        }
        return known.get(new PropertyOfRow(property, keyOf(part)));
    }

    private void collect(@Nullable Object value, Map<PropertyOfRow, Object> found) {
        if (value instanceof Map<?, ?> map) {
            collect(map.values(), found);
        } else if (value instanceof Object[] array) {
            collect(Arrays.asList(array), found);
        } else if (value instanceof Collection<?> children) {
            children.forEach(child -> collect(child, found));
        } else if (value != null) {
            Object key = keyOf(value);
            for (RelationalPersistentProperty property : entityOf(value)) {
                Object held = entityOf(value).getPropertyAccessor(value).getProperty(property);
                if (held != null && key != null && property.isAnnotationPresent(GeneratedPublicId.class)) {
                    found.put(new PropertyOfRow(property, key), held);
                } else if (property.isEntity() && !property.isEmbedded()) {
                    collect(held, found);
                }
            }
        }
    }

    private @Nullable Object keyOf(Object part) {
        return entityOf(part).getIdentifierAccessor(part).getIdentifier();
    }

    private RelationalPersistentEntity<?> entityOf(Object part) {
        return context.getRequiredPersistentEntity(part.getClass());
    }
}
