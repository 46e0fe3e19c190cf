package io.firnid.cli.connect;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One place where the server may be.
 *
 * @param host a name, an IP address, or the folder of a socket
 * @param hostaddr the IP address to dial in place of the host's own, or empty
 * @param guessed whether this is the default socket, which the user did not name
 */
record Address(String host, String hostaddr, int port, boolean guessed) {
    private static final String IPV4 = "\\d{1,3}(\\.\\d{1,3}){3}";
    private static final String IPV6 = "\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*(%[\\w.-]+)?";
    private static final Pattern HOST =
            Pattern.compile("(?:\\[(?<ipv6>" + IPV6 + ")]|(?<name>[\\w.-]+))(?::(?<port>\\d+))?");

    /** The addresses in the order given. With no host, they are the default socket if it exists, and then localhost. */
    static List<Address> all(ConnectionParameters parameters, Path socketFolder, boolean jdbc) {
        int count = Math.max(
                1,
                Math.max(
                        split(parameters, Keyword.HOST).size(),
                        split(parameters, Keyword.HOSTADDR).size()));
        List<Address> addresses = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ConnectionParameter host = item(parameters, Keyword.HOST, i, count);
            ConnectionParameter hostaddr = item(parameters, Keyword.HOSTADDR, i, count);
            ConnectionParameter port = item(parameters, Keyword.PORT, i, count);
            if (host.value().isEmpty() && hostaddr.value().isEmpty()) {
                Address socket = new Address(socketFolder.toString(), "", port(port), true);
                if (!jdbc && socket.isSocket() && Files.exists(socket.socket())) {
                    addresses.add(socket);
                }
                addresses.add(new Address("localhost", "", port(port), false));
            } else {
                addresses.add(of(host, numeric(hostaddr), port));
            }
        }
        return addresses;
    }

    private static Address of(ConnectionParameter host, String hostaddr, ConnectionParameter port) {
        String name = host.value();
        if (name.isEmpty() || (name.startsWith("/") && !hostaddr.isEmpty())) {
            return new Address(hostaddr, "", port(port), false);
        }
        if (name.startsWith("/") || name.matches(IPV6)) {
            return new Address(name, hostaddr, port(port), false);
        }
        Matcher parts = HOST.matcher(name);
        if (!parts.matches()) {
            throw host.refusal("Give a host name, an IP address, or the folder of a socket, starting with a slash.");
        }
        return new Address(
                Objects.requireNonNullElse(parts.group("name"), parts.group("ipv6")),
                hostaddr,
                port(parts.group("port") == null ? port : host.withValue(parts.group("port"))),
                false);
    }

    private static List<String> split(ConnectionParameters parameters, Keyword keyword) {
        return parameters.value(keyword).stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .map(String::strip)
                .toList();
    }

    /** The lists run side by side, except that one port serves every host. */
    private static ConnectionParameter item(ConnectionParameters parameters, Keyword keyword, int index, int count) {
        ConnectionParameter whole =
                parameters.get(keyword).orElse(new ConnectionParameter(keyword.toString(), "", keyword.toString()));
        List<String> items = split(parameters, keyword);
        if (items.isEmpty() || (keyword == Keyword.PORT && items.size() == 1)) {
            return whole.withValue(whole.value().strip());
        }
        if (items.size() != count) {
            throw whole.refusal("Its list has a length of " + items.size() + ", and the list of servers of " + count
                    + ". Give one entry for each server.");
        }
        return whole.withValue(items.get(index));
    }

    private static String numeric(ConnectionParameter hostaddr) {
        if (!hostaddr.value().matches("|" + IPV4 + "|" + IPV6)) {
            throw hostaddr.refusal("Give an IP address. A name belongs in host.");
        }
        return hostaddr.value();
    }

    private static int port(ConnectionParameter port) {
        String text = port.value().isEmpty() ? "5432" : port.value();
        if (!text.matches("[1-9]\\d{0,4}") || Integer.parseInt(text) > 65_535) {
            throw port.refusal("Give a port from 1 to 65535.");
        }
        return Integer.parseInt(text);
    }

    boolean isSocket() {
        return host.startsWith("/");
    }

    Path socket() {
        return Path.of(host, ".s.PGSQL." + port);
    }

    /** The host and port of the driver's URL. The socket library answers to the name localhost. */
    String authority() {
        return (isSocket() ? "localhost" : host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    @Override
    public String toString() {
        return isSocket() ? socket().toString() : authority() + (hostaddr.isEmpty() ? "" : " (" + hostaddr + ")");
    }
}
