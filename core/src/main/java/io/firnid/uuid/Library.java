package io.firnid.uuid;

import io.firnid.ConfigurationException;

/** An optional dependency. Code that names its classes lives in a nested class, loaded only after {@link #require}. */
record Library(String artifact, boolean present) {
    static Library of(String artifact, String className) {
        try {
            Class<?> found = Class.forName(className, false, Library.class.getClassLoader());
            // The library may be on the class path while this module is on the module path.
            Library.class.getModule().addReads(found.getModule());
            return new Library(artifact, true);
        } catch (ClassNotFoundException e) {
            return new Library(artifact, false);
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
