package io.firnid.uuid;

import io.firnid.ConfigurationException;

/** An optional dependency. Code that names its classes lives in a nested class, loaded only after {@link #require}. */
record Library(String artifact, boolean present) {
    static Library of(String artifact, String className) {
        try {
            Class.forName(className, false, Library.class.getClassLoader());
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
