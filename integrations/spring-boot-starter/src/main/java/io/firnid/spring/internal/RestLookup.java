package io.firnid.spring.internal;

import java.util.Optional;
import org.springframework.data.rest.core.support.EntityLookup;

/** Makes Spring Data REST name one type of entity by its public ID, in links and in requests. */
record RestLookup(EntityFinders finders, EntityFinder finder) implements EntityLookup<Object> {
    @Override
    public boolean supports(Class<?> type) {
        return finders.of(type).filter(finder::equals).isPresent();
    }

    @Override
    public Object getResourceIdentifier(Object entity) {
        return finder.requireIdOf(entity).toString();
    }

    @Override
    public Optional<Object> lookupEntity(Object text) {
        return finder.find(text.toString());
    }

    @Override
    public Optional<String> getLookupProperty() {
        return Optional.of(EntityFinder.ATTRIBUTE);
    }
}
