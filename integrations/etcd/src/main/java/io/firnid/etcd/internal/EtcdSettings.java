package io.firnid.etcd.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import io.firnid.ConfigurationException;
import io.firnid.internal.StoreSettings;
import io.firnid.internal.UserText;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** The checked {@code firnid.etcd.*} settings. */
final class EtcdSettings {
    private static final List<String> KNOWN =
            List.of("endpoints", "user", "password", "ca-file", "cert-file", "key-file");
    private static final String EXAMPLE = "https://etcd1:2379,https://etcd2:2379";
    private static final Pattern ENDPOINT =
            Pattern.compile("(?i)(?:(https?)://)?((?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?)/?");

    private final StoreSettings settings;
    private final List<String> servers = new ArrayList<>();
    private final boolean tls;

    EtcdSettings(Map<String, String> given) {
        settings = new StoreSettings("etcd", given, KNOWN);
        settings.needs("user", "password");
        settings.needs("password", "user");
        settings.needs("cert-file", "key-file");
        settings.needs("key-file", "cert-file");
        boolean plain = false;
        boolean secure = settings.file("ca-file").isPresent()
                || settings.file("cert-file").isPresent();
        for (String endpoint : settings.addresses("endpoints", EXAMPLE).split(",", -1)) {
            Matcher parts = ENDPOINT.matcher(UserText.strip(endpoint));
            if (!parts.matches()) {
                throw new ConfigurationException("firnid.etcd.endpoints cannot hold " + UserText.quote(endpoint)
                        + ". Use a list such as " + EXAMPLE + ".");
            }
            plain |= "http".equalsIgnoreCase(parts.group(1));
            secure |= "https".equalsIgnoreCase(parts.group(1));
            servers.add(parts.group(2));
        }
        if (plain && secure) {
            throw new ConfigurationException("firnid.etcd.endpoints holds an http:// address, but another address or a"
                    + " certificate setting asks for TLS. Use https:// for all.");
        }
        tls = secure;
        if (tls) {
            sslContext();
        }
    }

    String servers() {
        return String.join(",", servers);
    }

    /**
     * A client that keeps to the first server that accepts it, trying from the given place in the list. Spreading calls
     * over all, as jetcd would, lets one member that has lost its peers spoil every renewal.
     */
    Client newClient(int first) {
        List<String> order = new ArrayList<>(servers);
        Collections.rotate(order, -first);
        ClientBuilder builder = Client.builder()
                .target("ip:///" + String.join(",", order))
                .loadBalancerPolicy("pick_first")
                .waitForReady(false);
        settings.text("user").ifPresent(user -> builder.user(ByteSequence.from(user, UTF_8)));
        settings.text("password").ifPresent(password -> builder.password(ByteSequence.from(password, UTF_8)));
        return (tls ? builder.sslContext(sslContext()) : builder).build();
    }

    /** Reads the files each time, since certificates are rotated. */
    private SslContext sslContext() {
        try {
            SslContextBuilder context = GrpcSslContexts.forClient();
            settings.file("ca-file").ifPresent(authority -> context.trustManager(authority.toFile()));
            settings.file("cert-file")
                    .ifPresent(certificate -> context.keyManager(
                            certificate.toFile(),
                            settings.file("key-file").orElseThrow().toFile()));
            return context.build();
        } catch (SSLException | IllegalArgumentException e) {
            throw new ConfigurationException(
                    "firnid.etcd.ca-file, cert-file or key-file cannot be used (" + e.getMessage() + "). Give PEM"
                            + " files, and the key as PKCS #8: openssl pkcs8 -topk8 -nocrypt converts it.",
                    e);
        }
    }
}
