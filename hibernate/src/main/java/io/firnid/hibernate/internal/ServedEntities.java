package io.firnid.hibernate.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.service.Service;

/** The root entities that Hibernate really gave our generator. Its boot model tells that differently in each version. */
final class ServedEntities implements Service {
    private final Set<String> names = ConcurrentHashMap.newKeySet();

    void add(String entityName) {
        names.add(entityName);
    }

    boolean contains(String entityName) {
        return names.contains(entityName);
    }
}
