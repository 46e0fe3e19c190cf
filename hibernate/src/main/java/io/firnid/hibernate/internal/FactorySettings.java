package io.firnid.hibernate.internal;

import static io.firnid.hibernate.HibernateSettings.ID_SOURCE;
import static io.firnid.hibernate.HibernateSettings.LEASE_DATA_SOURCE;
import static io.firnid.internal.SettingKeys.PREFIX;

import io.firnid.ConfigurationException;
import io.firnid.internal.SettingKeys;
import io.firnid.internal.Settings;
import io.firnid.internal.UserText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code firnid.*} settings of a factory: those that are text, and the two that take an object. */
record FactorySettings(
        Settings text, @Nullable Object idSource, @Nullable Object leaseDataSource) {
    private static final String HIBERNATE = "hibernate.";

    /** Refuses a setting that would have no effect. */
    static FactorySettings of(Map<String, Object> hibernate) {
        for (String key : hibernate.keySet()) {
            // From hibernate.cfg.xml, Hibernate itself adds such a twin of every property.
            if (UserText.word(key).startsWith(HIBERNATE + PREFIX)
                    && !hibernate.containsKey(key.substring(HIBERNATE.length()))) {
                throw new ConfigurationException("The setting " + UserText.quote(key)
                        + " would have no effect. Leave out \"" + HIBERNATE + "\".");
            }
        }
        Map<String, Object> rest = new HashMap<>(hibernate);
        if (!hibernate.containsKey(ID_SOURCE)) {
            MicroProfileSettings.read().forEach(rest::putIfAbsent);
        }
        Object idSource = take(rest, ID_SOURCE);
        Object leaseDataSource = take(rest, LEASE_DATA_SOURCE);
        List<String> own = List.of(ID_SOURCE.substring(PREFIX.length()), LEASE_DATA_SOURCE.substring(PREFIX.length()));
        return new FactorySettings(Settings.of(rest, own), idSource, leaseDataSource);
    }

    private static @Nullable Object take(Map<String, Object> settings, String name) {
        List<String> keys = settings.keySet().stream()
                .filter(key -> SettingKeys.spells(key, name))
                .toList();
        if (keys.size() > 1) {
            throw new ConfigurationException(name + " is set twice, as " + keys + ". Remove one.");
        }
        Object value = keys.isEmpty() ? null : settings.remove(keys.get(0));
        return value instanceof String text && text.isBlank() ? null : value;
    }
}
