package io.firnid.hibernate.internal;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds an attribute's annotations by reflection, which unlike Hibernate's own model is the same in every version. */
final class Members {
    private Members() {}

    /** The annotation on the field or getter of an attribute; a map-based entity has no class, and so none. */
    static <A extends Annotation> Optional<A> annotation(@Nullable Class<?> owner, String attribute, Class<A> type) {
        return of(owner, attribute).stream()
                .map(member -> member.getAnnotation(type))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The fields and getters of an attribute, those of the class itself first. */
    static List<AnnotatedElement> of(@Nullable Class<?> owner, String attribute) {
        List<AnnotatedElement> members = new ArrayList<>();
        for (Class<?> type = owner; type != null && type != Object.class; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(attribute)) {
                    members.add(field);
                }
            }
            for (Method method : type.getDeclaredMethods()) {
                if (method.getParameterCount() == 0 && method.getName().equalsIgnoreCase("get" + attribute)) {
                    members.add(method);
                }
            }
        }
        return members;
    }
}
