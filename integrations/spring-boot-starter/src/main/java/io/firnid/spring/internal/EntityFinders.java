package io.firnid.spring.internal;

import io.firnid.ConfigurationException;
import io.firnid.spring.PublicIdRepository;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.util.function.SingletonSupplier;

/** The entities that have a {@link PublicIdRepository}. Finding them creates no bean. Threads may share it. */
final class EntityFinders implements SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final Supplier<Map<Class<?>, EntityFinder>> finders = SingletonSupplier.of(this::discover)::obtain;

    EntityFinders(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** A mistake in an entity stops start-up, rather than the first request. */
    @Override
    public void afterSingletonsInstantiated() {
        var unused = all();
    }

    Collection<EntityFinder> all() {
        return finders.get().values();
    }

    /** The finder of this class, or else of its nearest superclass that has one. */
    Optional<EntityFinder> of(Class<?> entity) {
        for (Class<?> type = entity; type != null; type = type.getSuperclass()) {
            EntityFinder finder = finders.get().get(type);
            if (finder != null) {
                return Optional.of(finder);
            }
        }
        return Optional.empty();
    }

    Optional<EntityFinder> of(MethodParameter parameter) {
        return of(parameter.nestedIfOptional().getNestedParameterType());
    }

    private Map<Class<?>, EntityFinder> discover() {
        MultiValueMap<Class<?>, String> repositories = new LinkedMultiValueMap<>();
        for (String name : beans.getBeanNamesForType(PublicIdRepository.class, true, false)) {
            Class<?> entity = ResolvableType.forClass(beans.getType(name, false))
                    .as(PublicIdRepository.class)
                    .resolveGeneric(0);
            if (entity == null) {
                throw new ConfigurationException("The bean " + name + " is a PublicIdRepository of no known entity. "
                        + "Name the entity in its interface, as in PublicIdRepository<Order>.");
            }
            repositories.add(entity, name);
        }
        Map<Class<?>, EntityFinder> found = new HashMap<>();
        repositories.forEach((entity, names) -> {
            String name = choose(entity, names);
            found.put(entity, new EntityFinder(entity, () -> beans.getBean(name, PublicIdRepository.class)));
        });
        return found;
    }

    /** Repositories may differ in what they let a user see, so the choice is never a guess. */
    private String choose(Class<?> entity, List<String> names) {
        List<String> chosen = names.size() == 1
                ? names
                : names.stream()
                        .filter(name -> beans.containsBeanDefinition(name)
                                && beans.getBeanDefinition(name).isPrimary())
                        .toList();
        if (chosen.size() != 1) {
            throw new ConfigurationException(entity.getName() + " has the PublicIdRepository beans " + names
                    + ". Mark the one that serves web requests with @Primary.");
        }
        return chosen.get(0);
    }
}
