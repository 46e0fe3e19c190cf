package io.firnid.migrations.internal.spec;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.internal.Settings;
import io.firnid.internal.UserText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** What a Flyway migration's own code declares. Where it is silent, the {@code firnid.*} placeholders speak. */
public record Declaration(
        List<TableRequest> tables,
        @Nullable Layout layout,
        @Nullable String namespace,
        @Nullable Integer datacenter) {

    /** Joins the declaration with the placeholders; a disagreement is refused. */
    public KeySpace keySpace(Map<String, String> placeholders) {
        Settings given = Settings.ofPlaceholders(placeholders);
        Set<String> keys = given.asMap().keySet();
        Map<String, String> joined = new HashMap<>(given.asMap());
        if (layout != null) {
            requireSame("layout", layout, keys.contains("firnid.layout") ? given.layout() : layout);
            if (keys.contains("firnid.epoch")) {
                requireSame("epoch", layout.epoch(), given.layout().epoch());
            }
            joined.put("firnid.layout", layout.toString());
        }
        if (namespace != null && keys.contains("firnid.namespace")) {
            requireSame("namespace", namespace, given.namespace());
        }
        Settings settings = Settings.of(joined);
        if (datacenter != null && keys.contains("firnid.region")) {
            requireSame("datacenter", datacenter, settings.datacenter());
        }
        return new KeySpace(
                settings.layout(),
                namespace == null ? settings.namespace() : UserText.name("The namespace", namespace),
                datacenter == null ? settings.datacenter() : datacenter);
    }

    /** Hashes what was declared, and never the SQL made from it, which may change between releases. */
    public int checksum() {
        List<String> lines = new ArrayList<>(
                tables.stream().map(TableRequest::canonical).sorted().toList());
        if (layout != null) {
            lines.add("layout=" + layout.timeBits() + "/" + layout.datacenterBits() + "/" + layout.machineBits() + "/"
                    + layout.sequenceBits() + "@" + layout.epoch().toEpochMilli());
        }
        if (namespace != null) {
            lines.add("namespace=" + namespace);
        }
        if (datacenter != null) {
            lines.add("datacenter=" + datacenter);
        }
        CRC32 checksum = new CRC32();
        checksum.update(String.join("\n", lines).getBytes(StandardCharsets.UTF_8));
        return (int) checksum.getValue();
    }

    private static void requireSame(String what, Object declared, Object configured) {
        if (!declared.equals(configured)) {
            throw new ConfigurationException("The migration declares the " + what + " " + declared
                    + ", but the application's firnid.* settings give " + configured + ". Make them agree.");
        }
    }
}
