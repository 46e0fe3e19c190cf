package io.firnid.hibernate.internal;

import io.firnid.internal.SettingKeys;
import io.firnid.internal.Settings;
import io.firnid.internal.UserText;
import io.firnid.internal.VisibleModules;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;

/** The {@code firnid.*} settings in MicroProfile Config. Quarkus keeps its properties there, and hands Hibernate none. */
final class MicroProfileSettings {
    static {
        // The API's jar has no module name of its own, and may be on the class path.
        VisibleModules.from(MicroProfileSettings.class).forEach(MicroProfileSettings.class.getModule()::addReads);
    }

    private MicroProfileSettings() {}

    /** Empty where the application has no MicroProfile Config. */
    static Map<String, String> read() {
        Config config;
        try {
            config = ConfigProvider.getConfig();
        } catch (NoClassDefFoundError | IllegalStateException noApiOrNoImplementation) {
            return Map.of();
        }
        Map<String, String> settings = new HashMap<>();
        for (String name : config.getPropertyNames()) {
            if (UserText.word(name).startsWith(SettingKeys.PREFIX)) {
                String key = SettingKeys.withWholeRegion(name);
                boolean variable = String.valueOf(config.getConfigValue(name).getSourceName())
                        .startsWith("Env");
                if (!variable || Settings.isKnownVariable(key)) {
                    // The optional form would read a value with an unresolved ${placeholder} as not set.
                    String raw = config.getConfigValue(name).getRawValue();
                    settings.put(key, raw == null || raw.isBlank() ? "" : config.getValue(name, String.class));
                }
            }
        }
        return settings;
    }
}
