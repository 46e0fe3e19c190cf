package io.firnid.hibernate.internal;

import io.firnid.ConfigurationException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds an attribute's annotations and type by reflection, which unlike Hibernate's own model is the same in every version. */
final class AttributeMembers {
    private AttributeMembers() {}

    /** The annotation on the field or getter of an attribute; a map-based entity has no class, and so none. */
    static <A extends Annotation> Optional<A> annotation(@Nullable Class<?> owner, String attribute, Class<A> type) {
        return of(owner, attribute).stream()
                .map(member -> member.getAnnotation(type))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The type of a field or a getter. */
    static Class<?> type(Member member) {
        return member instanceof Field field ? field.getType() : ((Method) member).getReturnType();
    }

    /** Refuses an attribute that its annotation cannot fill. */
    static void requireType(Annotation annotation, Member member, Class<?> wanted) {
        if (type(member) != wanted) {
            throw new ConfigurationException(member.getDeclaringClass().getName() + "." + member.getName()
                    + " is of type " + type(member).getSimpleName() + ", which @"
                    + annotation.annotationType().getSimpleName()
                    + " cannot fill. Make it a " + wanted.getSimpleName() + ".");
        }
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
