package io.firnid.internal;

import java.util.HashSet;
import java.util.Set;

/**
 * For a module that cannot name its libraries in its descriptor. It must read them before it touches their classes, and
 * only its own code may call {@link Module#addReads}.
 */
public final class VisibleModules {
    private VisibleModules() {}

    /** The class path and the modules beside a class's own. Empty if the class is itself on the class path. */
    public static Set<Module> from(Class<?> type) {
        ModuleLayer layer = type.getModule().getLayer();
        if (layer == null) {
            return Set.of();
        }
        Set<Module> modules = new HashSet<>(layer.modules());
        for (ClassLoader loader = type.getClassLoader(); loader != null; loader = loader.getParent()) {
            modules.add(loader.getUnnamedModule());
        }
        return modules;
    }
}
