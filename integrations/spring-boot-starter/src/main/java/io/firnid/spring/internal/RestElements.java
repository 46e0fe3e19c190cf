package io.firnid.spring.internal;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.data.mapping.context.PersistentEntities;
import org.springframework.data.rest.core.mapping.ResourceMappings;
import org.springframework.http.HttpStatus;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/**
 * Lets a public ID name one element of an association, as in {@code /notes/{id}/tags/{tag}}. Spring Data REST asks no
 * lookup for that segment and compares it with each element's key, so it is handed the key.
 */
record RestElements(
        EntityFinders finders, ObjectProvider<ResourceMappings> resources, ObjectProvider<PersistentEntities> entities)
        implements HandlerInterceptor {
    private static final String CONTROLLER =
            "org.springframework.data.rest.webmvc.RepositoryPropertyReferenceController";
    private static final String ELEMENT = "propertyId";

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod method
                && method.getBeanType().getName().equals(CONTROLLER)
                && request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE) instanceof Map<?, ?> sent
                && sent.get(ELEMENT) instanceof String element) {
            finderOf(String.valueOf(sent.get("repository")), String.valueOf(sent.get("property")))
                    .ifPresent(finder -> {
                        Map<Object, Object> variables = new HashMap<>(sent);
                        variables.put(ELEMENT, keyOf(finder, element));
                        request.setAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE, variables);
                    });
        }
        return true;
    }

    private Optional<EntityFinder> finderOf(String repository, String association) {
        return resources.getObject().stream()
                .filter(resource -> resource.isExported() && resource.getPath().matches(repository))
                .map(resource -> resource.getProperty(association))
                .filter(Objects::nonNull)
                .findFirst()
                .flatMap(mapping -> finders.of(mapping.getProperty().getActualType()));
    }

    private String keyOf(EntityFinder finder, String publicId) {
        Object entity = finder.find(publicId).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
        return entities.getObject()
                .getRequiredPersistentEntity(finder.type())
                .getIdentifierAccessor(entity)
                .getRequiredIdentifier()
                .toString();
    }
}
