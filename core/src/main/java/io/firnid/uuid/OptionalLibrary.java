package io.firnid.uuid;

import io.firnid.ConfigurationException;

/** An optional dependency. Code that names its classes lives in a nested class, loaded only after {@link #require}. */
record OptionalLibrary(String artifact, boolean present) {
    static OptionalLibrary of(String artifact, String className) {
        try {
            Class<?> found = Class.forName(className, false, OptionalLibrary.class.getClassLoader());
            // The library may be on the class path while this module is on the module path.
            OptionalLibrary.class.getModule().addReads(found.getModule());
            return new OptionalLibrary(artifact, true);
        } catch (ClassNotFoundException e) {
            return new OptionalLibrary(artifact, false);
        }
    }

    void require() {
        if (!present) {
            throw new ConfigurationException(
                    "This kind of key needs a library that is not on the class path. Add the dependency " + artifact
                            + ".");
        }
    }
}
