package io.firnid.zookeeper.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.ConfigurationException;
import io.firnid.internal.StoreSettings;
import io.firnid.internal.UserText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.ClientCnxnSocketNetty;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.data.ACL;

/** The checked {@code firnid.zookeeper.*} settings. What they leave open comes from ZooKeeper's system properties. */
final class ZooKeeperSettings {
    private static final List<String> KNOWN = List.of(
            "servers",
            "user",
            "password",
            "tls",
            "trust-store",
            "trust-store-password",
            "key-store",
            "key-store-password");
    private static final String EXAMPLE = "zk1:2181,zk2:2181,zk3:2181";
    private static final String SERVER = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
    private static final Pattern SERVERS =
            Pattern.compile("(" + SERVER + "(?:," + SERVER + ")*)((?:/[\\w-][\\w.-]*)*)/?");

    /** The client gives up on a silent server after two thirds of this, well within a lease. */
    private static final int SESSION_MILLIS = 9000;

    private final StoreSettings settings;
    private final String servers;
    private final String root;
    private final ZKClientConfig config = new ZKClientConfig();

    ZooKeeperSettings(Map<String, String> given) {
        settings = new StoreSettings("zookeeper", given, KNOWN);
        String typed = settings.addresses("servers", EXAMPLE);
        Matcher parts = SERVERS.matcher(typed.replaceAll("\\s*,\\s*", ","));
        if (!parts.matches()) {
            throw new ConfigurationException("firnid.zookeeper.servers cannot be " + UserText.quote(typed)
                    + ". Use a list such as " + EXAMPLE + ", with a path at its end if you want one.");
        }
        servers = parts.group(1);
        root = parts.group(2);
        settings.needs("user", "password");
        settings.needs("password", "user");
        configureTls();
    }

    private void configureTls() {
        boolean trusts = useStore("trust-store", "zookeeper.ssl.trustStore");
        boolean presents = useStore("key-store", "zookeeper.ssl.keyStore");
        Optional<Boolean> wanted = settings.text("tls").map(text -> UserText.flag("firnid.zookeeper.tls", text));
        wanted.ifPresent(tls -> config.setProperty(ZKClientConfig.SECURE_CLIENT, tls.toString()));
        if (!wanted.orElse(trusts || presents)) {
            if (trusts || presents) {
                throw new ConfigurationException(
                        "firnid.zookeeper.tls is false, but a key store or trust store is set. Remove one or the other.");
            }
            return;
        }
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, ClientCnxnSocketNetty.class.getName());
        // The client itself would only log a store that it cannot open, and go on trying.
        try (ClientX509Util tls = new ClientX509Util()) {
            tls.createSSLContext(config);
        } catch (X509Exception | IllegalArgumentException e) {
            throw new ConfigurationException(
                    "firnid.zookeeper.key-store or trust-store cannot be opened (" + e.getMessage() + "). Check its"
                            + " password, and that its name ends in .p12, .jks or .pem to match its type.",
                    e);
        }
    }

    private boolean useStore(String name, String property) {
        settings.needs(name + "-password", name);
        Optional<Path> file = settings.file(name);
        file.ifPresent(path -> config.setProperty(property + ".location", path.toString()));
        settings.text(name + "-password").ifPresent(password -> config.setProperty(property + ".password", password));
        return file.isPresent();
    }

    /** A client that is not yet started. The path becomes Curator's namespace, which, unlike a chroot, need not exist. */
    CuratorFramework newClient() {
        CuratorFrameworkFactory.Builder builder = CuratorFrameworkFactory.builder()
                .connectString(servers)
                .namespace(root.isEmpty() ? null : root.substring(1))
                .dontUseContainerParents()
                .ensembleTracker(false)
                .zkClientConfig(config)
                .sessionTimeoutMs(SESSION_MILLIS)
                .connectionTimeoutMs(ZooKeeperCalls.TIMEOUT_SECONDS * 1000)
                .retryPolicy(new RetryNTimes(2, 100));
        settings.text("user").ifPresent(user -> {
            String credentials = user + ":" + settings.text("password").orElseThrow();
            builder.authorization("digest", credentials.getBytes(UTF_8)).aclProvider(new CreatorOnly());
        });
        return builder.build();
    }

    private static final class CreatorOnly implements ACLProvider {
        @Override
        public List<ACL> getDefaultAcl() {
            return ZooDefs.Ids.CREATOR_ALL_ACL;
        }

        @Override
        public List<ACL> getAclForPath(String path) {
            return getDefaultAcl();
        }
    }
}
