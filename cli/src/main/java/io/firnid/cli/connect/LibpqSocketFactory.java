package io.firnid.cli.connect;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import javax.net.SocketFactory;

/**
 * The sockets that the driver cannot make by itself. junixsocket makes those of Unix. This factory makes TCP sockets for
 * {@code hostaddr} and the {@code keepalives_*} settings, and is public only so that the driver can construct it.
 */
public final class LibpqSocketFactory extends SocketFactory {
    private static final String FACTORY = "socketFactory";
    private static final String HOSTADDR = "firnid.hostaddr";
    private static final Map<Keyword, String> OPTIONS = Map.of(
            Keyword.KEEPALIVES_IDLE, "TCP_KEEPIDLE",
            Keyword.KEEPALIVES_INTERVAL, "TCP_KEEPINTERVAL",
            Keyword.KEEPALIVES_COUNT, "TCP_KEEPCOUNT");

    private final Properties properties;

    /** Takes the driver's properties. */
    public LibpqSocketFactory(Properties properties) {
        this.properties = properties;
    }

    /** The properties that lead the driver to an address. */
    static Map<String, String> properties(Address address, ConnectionParameters parameters) {
        Map<String, String> properties = new HashMap<>();
        if (address.isSocket()) {
            parameters.get(Keyword.REQUIREPEER).ifPresent(peer -> {
                throw peer.refusal("The driver cannot check who listens on a socket. Remove it, or connect over TLS.");
            });
            properties.put(FACTORY, "org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg");
            properties.put("socketFactoryArg", address.socket().toString());
        } else {
            OPTIONS.forEach((keyword, option) -> {
                if (parameters.number(keyword) > 0) {
                    properties.put(option, Integer.toString(parameters.number(keyword)));
                }
            });
            if (!address.hostaddr().isEmpty()) {
                properties.put(HOSTADDR, address.hostaddr());
            }
            if (!properties.isEmpty()) {
                properties.put(FACTORY, LibpqSocketFactory.class.getName());
            }
            properties.put(
                    "tcpKeepAlive",
                    String.valueOf(parameters.choice(Keyword.KEEPALIVES, "1").matches("1|true")));
        }
        if (properties.containsKey(FACTORY) && parameters.driverProperties().containsKey(FACTORY)) {
            throw new ConnectionParameter(FACTORY, "", FACTORY)
                    .refusal("A Unix socket, hostaddr and keepalives_* need the command's own. Remove it or them.");
        }
        return properties;
    }

    @Override
    public Socket createSocket() throws IOException {
        String hostaddr = properties.getProperty(HOSTADDR);
        Socket socket = new Socket() {
            @Override
            public void connect(SocketAddress named, int timeout) throws IOException {
                int port = ((InetSocketAddress) named).getPort();
                super.connect(hostaddr == null ? named : new InetSocketAddress(hostaddr, port), timeout);
            }
        };
        for (Map.Entry<Keyword, String> option : OPTIONS.entrySet()) {
            String value = properties.getProperty(option.getValue());
            try {
                if (value != null) {
                    socket.setOption(supported(socket, option.getValue()), Integer.valueOf(value));
                }
            } catch (IOException e) {
                socket.close();
                throw new IOException(
                        "This system cannot set " + option.getKey() + " to " + value + ". Lower or remove it.", e);
            }
        }
        return socket;
    }

    @SuppressWarnings("unchecked") // all three are options of Integer
    private static SocketOption<Integer> supported(Socket socket, String name) throws IOException {
        return (SocketOption<Integer>) socket.supportedOptions().stream()
                .filter(option -> option.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IOException(name + " is not supported."));
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        throw unconnectedOnly();
    }

    private static IOException unconnectedOnly() {
        return new IOException(
                "This factory makes only unconnected sockets, which the driver connects in its own time.");
    }
}
