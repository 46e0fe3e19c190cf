package io.firnid.spring.internal;

import io.firnid.ConfigurationException;
import io.firnid.internal.Settings;
import java.util.HashMap;
import java.util.Map;

/** What a migration tool is told of the application's layout, since migrations run before the generator exists. */
final class MigrationSettings {
    private MigrationSettings() {}

    /** The tool's own values with the application's added. If the two disagree, it is refused. */
    static Map<String, String> joined(Settings application, String tool, String kind, Map<String, String> own) {
        Map<String, String> identity = application.identity();
        Map<String, String> joined = new HashMap<>(identity);
        joined.putAll(own);
        Map<String, String> seenByMigrations = Settings.ofPlaceholders(joined).identity();
        if (!seenByMigrations.equals(identity)) {
            throw new ConfigurationException(tool + "'s " + kind + " say " + seenByMigrations
                    + ", but the application's properties say " + identity
                    + ". Remove the firnid.* " + kind + "; the starter sets them.");
        }
        return joined;
    }
}
