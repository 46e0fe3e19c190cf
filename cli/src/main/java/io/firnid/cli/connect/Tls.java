package io.firnid.cli.connect;

import io.firnid.ConfigurationException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns libpq's TLS settings into the driver's, whose modes have the same names and check less. */
final class Tls {
    /** Where Debian, Red Hat, SUSE, and Alpine and macOS keep the authorities that the system trusts. */
    private static final List<String> SYSTEM_BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private static final Map<String, String> PLAIN = Map.of("sslmode", "disable");

    private final ConnectionParameters parameters;
    private final Environment environment;
    private final boolean systemRoots;
    private final String mode;

    Tls(ConnectionParameters parameters, Environment environment) {
        this.parameters = parameters;
        this.environment = environment;
        systemRoots = parameters.value(Keyword.SSLROOTCERT).equals(Optional.of("system"));
        boolean ssl = parameters.choice(Keyword.SSL, "false").equals("true");
        boolean requireSsl = parameters.number(Keyword.REQUIRESSL) == 1;
        mode = parameters.choice(
                Keyword.SSLMODE, systemRoots || ssl ? "verify-full" : requireSsl ? "require" : "prefer");
        refuseIf(
                systemRoots && !mode.equals("verify-full"),
                Keyword.SSLROOTCERT,
                "Anyone can get a certificate that the system trusts, so the name must be checked. Set sslmode=verify-full.");
        String needsTls = "It needs TLS. Set sslmode to require or stricter.";
        refuseIf(ssl && !required(), Keyword.SSL, needsTls);
        refuseIf(requireSsl && !required(), Keyword.REQUIRESSL, needsTls);
        refuseIf(direct() && !required(), Keyword.SSLNEGOTIATION, needsTls);
    }

    /** The driver's properties for each try at an address, in order. As for libpq, a socket needs no TLS. */
    List<Map<String, String>> attempts(Address address) {
        if (address.isSocket() || mode.equals("disable")) {
            return List.of(PLAIN);
        }
        Map<String, String> properties = new HashMap<>(clientCertificate());
        properties.put("sslNegotiation", direct() ? "direct" : "postgres");
        properties.put("sslmode", mode);
        if (!parameters
                .driverProperties()
                .getOrDefault("sslfactory", "LibPQFactory")
                .endsWith("LibPQFactory")) {
            for (Keyword ignored : List.of(Keyword.SSLROOTCERT, Keyword.SSLCRL, Keyword.SSLCRLDIR)) {
                refuseIf(true, ignored, "With sslfactory, that class decides whom to trust. Remove one of the two.");
            }
            return List.of(properties);
        }
        Map<String, String> authorities = authorities();
        if (authorities.isEmpty()) {
            return List.of(properties);
        }
        refuseRevocationLists();
        properties.putAll(authorities);
        // libpq checks the certificate in every mode once it has an authority.
        properties.put("sslmode", mode.equals("verify-full") ? mode : "verify-ca");
        return switch (mode) {
            case "allow" -> List.of(PLAIN, properties);
            case "prefer" -> List.of(properties, PLAIN);
            default -> List.of(properties);
        };
    }

    private Map<String, String> authorities() {
        if (systemRoots) {
            return systemAuthorities();
        }
        Path file = file(Keyword.SSLROOTCERT, "root.crt");
        if (Files.exists(file)) {
            return Map.of("sslrootcert", file.toString());
        }
        refuseIf(required(), Keyword.SSLROOTCERT, "There is no file " + file + ". Correct it.");
        if (mode.startsWith("verify")) {
            throw new ConfigurationException("sslmode=" + mode + " needs an authority to trust, and there is no " + file
                    + ". Set sslrootcert or PGSSLROOTCERT to its certificate, or to system.");
        }
        return Map.of();
    }

    private Map<String, String> systemAuthorities() {
        Optional<String> bundle = environment
                .variable("SSL_CERT_FILE")
                .or(() -> SYSTEM_BUNDLES.stream()
                        .filter(file -> Files.exists(Path.of(file)))
                        .findFirst());
        if (bundle.isPresent()) {
            return Map.of("sslrootcert", bundle.get());
        }
        refuseIf(
                clientCertificate().containsKey("pemKeyAlgorithm"),
                Keyword.SSLROOTCERT,
                "Java's own authorities cannot be used with a client certificate. Name a file of authorities.");
        return Map.of("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }

    private void refuseRevocationLists() {
        String reason = "The driver reads no list of revoked certificates. Remove it to connect without that check.";
        refuseIf(true, Keyword.SSLCRL, reason);
        refuseIf(true, Keyword.SSLCRLDIR, reason);
        Path standard = environment.tlsFile("root.crl");
        if (Files.exists(standard)) {
            throw new ConnectionParameter("sslcrl", "", standard.toString()).refusal(reason);
        }
    }

    /** An empty name tells the driver to send no certificate. It takes a PKCS #12 file as the key alone. */
    private Map<String, String> clientCertificate() {
        if (parameters.choice(Keyword.SSLCERTMODE, "allow").equals("disable")) {
            return Map.of("sslcert", "", "sslkey", "");
        }
        Path certificate = file(Keyword.SSLCERT, "postgresql.crt");
        Path key = file(
                Keyword.SSLKEY,
                Files.exists(environment.tlsFile("postgresql.pk8")) ? "postgresql.pk8" : "postgresql.key");
        if (Files.exists(certificate)) {
            return Map.of(
                    "sslcert", certificate.toString(),
                    "sslkey", key.toString(),
                    "pemKeyAlgorithm", keyAlgorithm(certificate));
        }
        boolean bundled = Stream.of(".p12", ".pfx").anyMatch(key.toString()::endsWith);
        return Map.of("sslcert", "", "sslkey", bundled ? key.toString() : "");
    }

    /** The driver takes every PEM key for RSA unless it is told. */
    private static String keyAlgorithm(Path certificate) {
        try (InputStream in = Files.newInputStream(certificate)) {
            return CertificateFactory.getInstance("X.509")
                    .generateCertificate(in)
                    .getPublicKey()
                    .getAlgorithm();
        } catch (IOException | CertificateException e) {
            throw new ConfigurationException(
                    "Cannot read the client certificate " + certificate + ". Set sslcert to a certificate in PEM form.",
                    e);
        }
    }

    private Path file(Keyword keyword, String standard) {
        return parameters.value(keyword).map(Path::of).orElseGet(() -> environment.tlsFile(standard));
    }

    private boolean required() {
        return mode.equals("require") || mode.startsWith("verify");
    }

    private boolean direct() {
        return parameters.choice(Keyword.SSLNEGOTIATION, "postgres").equals("direct");
    }

    /** Does nothing if the keyword was not given. */
    private void refuseIf(boolean condition, Keyword keyword, String reasonAndRemedy) {
        Optional<ConnectionParameter> given = parameters.get(keyword);
        if (condition && given.isPresent()) {
            throw given.get().refusal(reasonAndRemedy);
        }
    }
}
