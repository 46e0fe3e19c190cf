package io.firnid.contract;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLocksProvider;

/** Gives a test with the tag {@value #TAG} its store to itself: on a busy machine a crowd makes others' calls time out. */
final class Crowds implements ResourceLocksProvider {
    static final String TAG = "crowd";

    @Override
    public Set<Lock> provideForMethod(List<Class<?>> enclosing, Class<?> testClass, Method test) {
        Tag tag = test.getAnnotation(Tag.class);
        boolean crowd = tag != null && tag.value().equals(TAG);
        return Set.of(new Lock(testClass.getName(), crowd ? ResourceAccessMode.READ_WRITE : ResourceAccessMode.READ));
    }
}
