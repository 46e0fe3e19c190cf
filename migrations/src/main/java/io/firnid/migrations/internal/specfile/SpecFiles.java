package io.firnid.migrations.internal.specfile;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.spec.RequestSyntax;
import io.firnid.migrations.internal.spec.TableRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Opens spec files and returns their tables. One that cannot be read is a {@link ConfigurationException}. */
public final class SpecFiles {
    private SpecFiles() {}

    public static List<TableRequest> fromFile(Path spec) {
        try (InputStream in = Files.newInputStream(spec)) {
            return fromStream(spec.toString(), in);
        } catch (IOException e) {
            throw unreadable(spec.toString(), e);
        }
    }

    public static List<TableRequest> fromClasspath(Class<?> owner, String spec) {
        try (InputStream in = owner.getResourceAsStream(spec.startsWith("/") ? spec : "/" + spec)) {
            if (in == null) {
                throw new ConfigurationException("The spec file " + spec
                        + " is not on the class path. Give its path from there, such as db/keys.yaml.");
            }
            return fromStream(spec, in);
        } catch (IOException e) {
            throw unreadable(spec, e);
        }
    }

    /** The stream stays open. The name stands for the file in messages. */
    public static List<TableRequest> fromStream(String name, InputStream spec) {
        try {
            return SpecReader.read(name, spec).stream()
                    .map(table -> table.in(RequestSyntax.SPEC_FILE))
                    .toList();
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    private static ConfigurationException unreadable(String spec, IOException e) {
        String reason = e instanceof NoSuchFileException
                ? "it does not exist"
                : e instanceof AccessDeniedException ? "permission is denied" : e.getMessage();
        return new ConfigurationException(
                "The spec file " + spec + " cannot be read: " + reason + ". Check its path.", e);
    }
}
