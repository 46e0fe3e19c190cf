package io.firnid.cli.connect;

import static java.util.stream.Collectors.joining;

import io.firnid.ConfigurationException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code pg_service.conf}. The driver's reader rejects libpq's own keywords, such as {@code connect_timeout}. */
final class ServiceFile {
    private static final Pattern SETTING = Pattern.compile("(?s)(\\w+)=(.*)");

    private ServiceFile() {}

    /** The service's section of the user's file, or else of the system's. */
    static List<ConnectionParameter> read(ConnectionParameter service, Environment environment) {
        Optional<Path> named = environment.variable("PGSERVICEFILE").map(Path::of);
        if (named.isPresent() && !Files.exists(named.get())) {
            throw new ConfigurationException(
                    "PGSERVICEFILE names " + named.get() + ", which does not exist. Correct or unset it.");
        }
        List<Path> files = List.of(
                named.orElseGet(environment::serviceFile),
                Path.of(environment.variable("PGSYSCONFDIR").orElse("/etc/postgresql-common"), "pg_service.conf"));
        return files.stream()
                .filter(Files::exists)
                .flatMap(file -> section(file, service.value()).stream())
                .findFirst()
                .orElseThrow(() -> service.refusal("That service has no [section] in "
                        + files.stream().map(Path::toString).collect(joining(" or "))
                        + ". Correct its name, or name its file, in UTF-8, with PGSERVICEFILE."));
    }

    private static Optional<List<ConnectionParameter>> section(Path file, String service) {
        List<String> lines = Environment.lines(file).stream().map(String::strip).toList();
        int at = 0;
        while (at < lines.size() && !lines.get(at).startsWith("[" + service + "]")) {
            at++;
        }
        if (at == lines.size()) {
            return Optional.empty();
        }
        Map<String, ConnectionParameter> parameters = new LinkedHashMap<>();
        for (at++; at < lines.size() && !lines.get(at).startsWith("["); at++) {
            String line = lines.get(at);
            if (!line.isEmpty() && !line.startsWith("#")) {
                ConnectionParameter parameter = parameter(line, "line " + (at + 1) + " of " + file);
                parameters.putIfAbsent(parameter.name(), parameter);
            }
        }
        return Optional.of(List.copyOf(parameters.values()));
    }

    private static ConnectionParameter parameter(String line, String place) {
        Matcher parts = SETTING.matcher(line);
        if (!parts.matches()) {
            throw new ConfigurationException("Cannot read " + place
                    + ". Write keyword=value, with no spaces around the sign. Services are not looked up in LDAP.");
        }
        ConnectionParameter parameter =
                new ConnectionParameter(parts.group(1), parts.group(2), parts.group(1) + " on " + place);
        if (parameter.name().equals("service")) {
            throw parameter.refusal("One service cannot name another. Copy its settings there.");
        }
        return parameter;
    }
}
