package io.firnid.spring.internal;

import io.firnid.ConfigurationException;
import io.firnid.internal.Settings;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Reads {@code firnid.*} from every property source, with Boot's precedence and in all of its spellings. */
public final class EnvironmentSettings {
    private static final System.Logger LOG = System.getLogger(EnvironmentSettings.class.getName());
    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("firnid");

    private EnvironmentSettings() {}

    public static Settings read(Environment environment) {
        Map<String, Object> values = new HashMap<>();
        Set<String> seen = new HashSet<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (!(source instanceof IterableConfigurationPropertySource names)) {
                continue;
            }
            boolean variables = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
            for (ConfigurationPropertyName name : names.filter(ROOT::isAncestorOf)) {
                String key = key(name);
                ConfigurationProperty property = source.getConfigurationProperty(name);
                if (property != null && (!variables || isKnown(key)) && seen.add(key.replaceAll("[-_.]", ""))) {
                    Object value = property.getValue();
                    values.put(
                            key, value instanceof CharSequence ? environment.resolvePlaceholders("" + value) : value);
                }
            }
        }
        return Settings.of(values);
    }

    /** A variable has only underscores, so {@code FIRNID_REGIONS_EU_WEST} names the region {@code eu-west}. */
    private static String key(ConfigurationPropertyName name) {
        String key = IntStream.range(0, name.getNumberOfElements())
                .mapToObj(i -> name.getElement(i, ConfigurationPropertyName.Form.ORIGINAL))
                .collect(Collectors.joining("."))
                .toLowerCase(Locale.ROOT);
        String regions = "firnid.regions.";
        return key.startsWith(regions)
                ? regions + key.substring(regions.length()).replace('.', '-')
                : key;
    }

    /** Only a warning: Kubernetes sets variables such as {@code FIRNID_PORT} for any service of that name. */
    private static boolean isKnown(String key) {
        if (key.equals("firnid.test.db.url")) {
            return false; // The test kit's variable.
        }
        try {
            Settings.of(Map.of(key, ""));
            return true;
        } catch (ConfigurationException e) {
            String variable = key.toUpperCase(Locale.ROOT).replace('.', '_');
            LOG.log(Level.WARNING, "The environment variable {0} is ignored. {1}", variable, e.getMessage());
            return false;
        }
    }
}
