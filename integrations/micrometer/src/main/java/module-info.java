/** A generator's meters for Micrometer. */
module io.firnid.micrometer {
    requires transitive io.firnid;
    // The starter brings this module to applications that have no Micrometer.
    requires static micrometer.core;
    requires static org.jspecify;

    exports io.firnid.micrometer;
}
