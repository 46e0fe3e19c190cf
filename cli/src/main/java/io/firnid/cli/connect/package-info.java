/**
 * Connects as {@code psql} does. The driver speaks the protocol, to one address at a time. This package does what libpq
 * does before that, which the driver does differently or not at all: it gathers the settings and chooses the address.
 *
 * <p>It differs from {@code psql} on purpose in these ways:
 *
 * <ul>
 *   <li>With no URL, host or database, it refuses instead of guessing.
 *   <li>With no host, it tries the socket in {@code /var/run/postgresql}, or else in {@code /tmp}, and then {@code localhost}.
 *   <li>It waits at most 30 seconds for each server, unless {@code connect_timeout} is above 0.
 *   <li>It refuses an {@code sslrootcert} that does not exist. {@code ssl=true} means {@code verify-full}, as in JDBC.
 *   <li>{@code sslrootcert=system} trusts {@code SSL_CERT_FILE}, else the system's bundle, else Java's.
 *   <li>The system's service file is in {@code /etc/postgresql-common}, unless {@code PGSYSCONFDIR} is set.
 *   <li>It reads {@code ~/.pgpass} even if other users can.
 * </ul>
 */
@NullMarked
package io.firnid.cli.connect;

import org.jspecify.annotations.NullMarked;
