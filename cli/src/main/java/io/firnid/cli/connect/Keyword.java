package io.firnid.cli.connect;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The connection settings of libpq 18, and the values of each that the command can honour. */
@SuppressWarnings("ImmutableEnumChecker") // AllowedValues is a record of strings
enum Keyword {
    SERVICE("PGSERVICE"),
    HOST("PGHOST"),
    HOSTADDR("PGHOSTADDR"),
    PORT("PGPORT"),
    DBNAME("PGDATABASE"),
    TARGET_SESSION_ATTRS("PGTARGETSESSIONATTRS", "targetServerType", AllowedValues.ANY),
    LOAD_BALANCE_HOSTS(
            "PGLOADBALANCEHOSTS", "loadBalanceHosts", AllowedValues.of("disable", "random", "false", "true")),
    CONNECT_TIMEOUT("PGCONNECT_TIMEOUT", "connectTimeout", AllowedValues.NUMBER),
    KEEPALIVES("", "tcpKeepAlive", AllowedValues.of("0", "1", "false", "true")),
    KEEPALIVES_IDLE("", "", AllowedValues.NUMBER),
    KEEPALIVES_INTERVAL("", "", AllowedValues.NUMBER),
    KEEPALIVES_COUNT("", "", AllowedValues.NUMBER),
    TCP_USER_TIMEOUT("", "", AllowedValues.of("0")),

    USER("PGUSER", "user", AllowedValues.ANY),
    PASSWORD("PGPASSWORD"),
    PASSFILE("PGPASSFILE"),
    REQUIRE_AUTH("PGREQUIREAUTH", "requireAuth", AllowedValues.ANY),
    CHANNEL_BINDING("PGCHANNELBINDING", "channelBinding", AllowedValues.of("disable", "prefer", "require")),
    REQUIREPEER("PGREQUIREPEER"),
    GSSENCMODE("PGGSSENCMODE", "gssEncMode", AllowedValues.of("disable", "allow", "prefer", "require")),
    KRBSRVNAME("PGKRBSRVNAME", "kerberosServerName", AllowedValues.ANY),
    GSSLIB("PGGSSLIB", "gsslib", AllowedValues.of("auto", "gssapi", "sspi")),
    GSSDELEGATION("PGGSSDELEGATION", "", AllowedValues.of("0")),
    SCRAM_CLIENT_KEY("", "", AllowedValues.NONE),
    SCRAM_SERVER_KEY("", "", AllowedValues.NONE),
    OAUTH_ISSUER("", "", AllowedValues.NONE),
    OAUTH_CLIENT_ID("", "", AllowedValues.NONE),
    OAUTH_CLIENT_SECRET("", "", AllowedValues.NONE),
    OAUTH_SCOPE("", "", AllowedValues.NONE),

    SSLMODE("PGSSLMODE", "", AllowedValues.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full")),
    REQUIRESSL("PGREQUIRESSL", "", AllowedValues.of("0", "1")),
    SSL("", "", AllowedValues.of("false", "true")),
    SSLNEGOTIATION("PGSSLNEGOTIATION", "sslNegotiation", AllowedValues.of("postgres", "direct")),
    SSLROOTCERT("PGSSLROOTCERT"),
    SSLCRL("PGSSLCRL"),
    SSLCRLDIR("PGSSLCRLDIR"),
    SSLCERT("PGSSLCERT"),
    SSLKEY("PGSSLKEY"),
    SSLPASSWORD("", "sslpassword", AllowedValues.ANY),
    SSLCERTMODE("PGSSLCERTMODE", "", AllowedValues.of("disable", "allow")),
    SSLSNI("PGSSLSNI", "", AllowedValues.of("1")),
    SSLCOMPRESSION("PGSSLCOMPRESSION", "", AllowedValues.of("0")),
    SSLKEYLOGFILE("", "", AllowedValues.NONE),
    // Java offers TLS 1.2 and 1.3, and the driver protocol 3.0. A bound is honoured if those lie within it.
    SSL_MIN_PROTOCOL_VERSION("PGSSLMINPROTOCOLVERSION", "", AllowedValues.of("TLSv1", "TLSv1.1", "TLSv1.2")),
    SSL_MAX_PROTOCOL_VERSION("PGSSLMAXPROTOCOLVERSION", "", AllowedValues.of("TLSv1.3")),
    MIN_PROTOCOL_VERSION("PGMINPROTOCOLVERSION", "", AllowedValues.of("3.0")),
    MAX_PROTOCOL_VERSION("PGMAXPROTOCOLVERSION", "", AllowedValues.of("3.0", "3.2", "latest")),

    OPTIONS("PGOPTIONS", "options", AllowedValues.ANY),
    APPLICATION_NAME("PGAPPNAME", "ApplicationName", AllowedValues.ANY),
    FALLBACK_APPLICATION_NAME(""),
    CLIENT_ENCODING("PGCLIENTENCODING", "", AllowedValues.of("UTF8", "UTF-8", "unicode", "auto")),
    REPLICATION("", "", AllowedValues.of("0", "false", "off", "no"));

    /** A regular expression of what can be honoured, and the remedy for anything else. */
    record AllowedValues(String pattern, String remedy) {
        static final AllowedValues ANY = new AllowedValues("(?s).*", "");
        static final AllowedValues NONE = new AllowedValues("", "Remove it.");
        static final AllowedValues NUMBER =
                new AllowedValues("\\d{1,6}", "Give a whole number from 0 to 999999, or remove it.");

        static AllowedValues of(String... choices) {
            return new AllowedValues(
                    "(?i)" + String.join("|", choices).replace(".", "\\."),
                    "Set it to " + String.join(" or ", choices) + ", or remove it.");
        }
    }

    /** The environment variable, or empty. */
    final String variable;

    /** The driver's name for the same setting, or empty. */
    final String property;

    final AllowedValues values;

    Keyword(String variable) {
        this(variable, "", AllowedValues.ANY);
    }

    Keyword(String variable, String property, AllowedValues values) {
        this.variable = variable;
        this.property = property;
        this.values = values;
    }

    /** By libpq's name or the driver's. */
    static Optional<Keyword> named(String name) {
        return Stream.of(values())
                .filter(keyword ->
                        keyword.toString().equals(name) || (!name.isEmpty() && keyword.property.equals(name)))
                .findFirst();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
