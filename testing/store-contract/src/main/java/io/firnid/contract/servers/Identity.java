package io.firnid.contract.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * A fresh self-signed certificate for loopback, which serves as server, client and authority alike.
 *
 * @param keyStore the key and certificate as PKCS #12, under {@link #PASSWORD}
 * @param certificate the certificate as PEM
 * @param key the key as PEM
 */
public record Identity(Path keyStore, Path certificate, Path key) {
    /** The key store's password. */
    public static final String PASSWORD = "key-store-secret";

    /** Makes one in the given folder. */
    public static Identity create(Path folder, String name) throws IOException, GeneralSecurityException {
        Path file = folder.resolve(name + ".p12");
        List<String> command = new ArrayList<>(List.of(Programs.ofJdk("keytool"), "-keystore", file.toString()));
        String options =
                "-genkeypair -keyalg EC -alias %s -dname CN=%s -ext san=ip:127.0.0.1,dns:localhost -ext bc=ca:true"
                        + " -startdate -1d -validity 3 -storepass %s -J-XX:TieredStopAtLevel=1";
        command.addAll(List.of(options.formatted(name, name, PASSWORD).split(" ", -1)));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (!Files.exists(file)) {
            throw new IOException("keytool failed: " + output);
        }
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        return new Identity(
                file,
                pem(
                        folder.resolve(name + ".pem"),
                        "CERTIFICATE",
                        store.getCertificate(name).getEncoded()),
                pem(
                        folder.resolve(name + ".key"),
                        "PRIVATE KEY",
                        store.getKey(name, PASSWORD.toCharArray()).getEncoded()));
    }

    private static Path pem(Path file, String kind, byte[] content) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.writeString(file, "-----BEGIN " + kind + "-----\n" + body + "\n-----END " + kind + "-----\n");
    }
}
