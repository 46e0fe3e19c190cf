package io.firnid;

import io.firnid.internal.UserText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the bits of an ID are divided, from the highest: time, datacenter, machine, sequence. Immutable.
 *
 * <p>IDs are never negative. A layout may name all 64 bits, as some published schemes do; it then ends when the time
 * would reach the sign bit.
 */
public final class Layout {
    private static final Instant YEAR_2000 = Instant.parse("2000-01-01T00:00:00Z");
    private static final Instant EARLIEST_EPOCH = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST_EPOCH = Instant.parse("9999-12-31T00:00:00Z");
    private static final Pattern BITS = Pattern.compile("(\\d{1,2}) */ *(\\d{1,2}) */ *(\\d{1,2}) */ *(\\d{1,2})");

    /** 1,022 machines, each with 4,096 IDs a millisecond, from 2000 to 2069. */
    public static final Layout DEFAULT = of(YEAR_2000, 41, 0, 10, 12);

    /** 32 regions of 30 machines, each with 4,096 IDs a millisecond, from 2000 to 2069. */
    public static final Layout DATACENTERS = of(YEAR_2000, 41, 5, 5, 12);

    /** 4,094 machines, each with 1,024 IDs a millisecond, from 2000 to 2069. */
    public static final Layout MANY_MACHINES = of(YEAR_2000, 41, 0, 12, 10);

    /** 53 bits, which a JavaScript number holds exactly: 30 machines with 128 IDs a millisecond, from 2000 to 2069. */
    public static final Layout JAVASCRIPT = of(YEAR_2000, 41, 0, 5, 7);

    private final Instant epoch;
    private final int timeBits;
    private final int datacenterBits;
    private final int machineBits;
    private final int sequenceBits;

    private Layout(Instant epoch, int timeBits, int datacenterBits, int machineBits, int sequenceBits) {
        requireBits("time", timeBits, 2, 48);
        requireBits("datacenter", datacenterBits, 0, 20);
        requireBits("machine", machineBits, 2, 20);
        requireBits("sequence", sequenceBits, 1, 30);
        int total = timeBits + datacenterBits + machineBits + sequenceBits;
        if (total > Long.SIZE) {
            throw new ConfigurationException("The layout has " + total + " bits, but an ID has 64. Narrow a field.");
        }
        if (!epoch.truncatedTo(ChronoUnit.MILLIS).equals(epoch)
                || epoch.isBefore(EARLIEST_EPOCH)
                || epoch.isAfter(LATEST_EPOCH)) {
            throw new ConfigurationException(
                    "The epoch " + epoch + " cannot be used. Choose a whole millisecond in the years 1 to 9999.");
        }
        this.epoch = epoch;
        this.timeBits = timeBits;
        this.datacenterBits = datacenterBits;
        this.machineBits = machineBits;
        this.sequenceBits = sequenceBits;
    }

    /**
     * A layout of at most 64 bits.
     *
     * @throws ConfigurationException if a field is too narrow or too wide, or the epoch is not a whole millisecond
     */
    public static Layout of(Instant epoch, int timeBits, int datacenterBits, int machineBits, int sequenceBits) {
        return new Layout(epoch, timeBits, datacenterBits, machineBits, sequenceBits);
    }

    /**
     * Reads a preset's name ({@code default}, {@code datacenters}, {@code many-machines}, {@code javascript}) or four
     * widths ({@code 41/0/10/12}). Either may be followed by {@code @} and an epoch, as a date or an instant.
     *
     * @throws ConfigurationException if the text is none of these
     */
    public static Layout parse(String text) {
        int at = text.indexOf('@');
        String shape = UserText.strip(at < 0 ? text : text.substring(0, at));
        Layout layout = switch (shape.toLowerCase(Locale.ROOT).replace('_', '-')) {
            case "default" -> DEFAULT;
            case "datacenters" -> DATACENTERS;
            case "many-machines" -> MANY_MACHINES;
            case "javascript" -> JAVASCRIPT;
            default -> parseBits(shape);
        };
        return at < 0 ? layout : layout.withEpoch(UserText.instant("The layout's epoch", text.substring(at + 1)));
    }

    private static Layout parseBits(String shape) {
        Matcher bits = BITS.matcher(shape);
        if (!bits.matches()) {
            throw new ConfigurationException(UserText.quote(shape) + " is not a layout. Use default, datacenters,"
                    + " many-machines, javascript, or time/datacenter/machine/sequence bits such as 41/0/10/12.");
        }
        return of(
                YEAR_2000,
                Integer.parseInt(bits.group(1)),
                Integer.parseInt(bits.group(2)),
                Integer.parseInt(bits.group(3)),
                Integer.parseInt(bits.group(4)));
    }

    /** The same widths, counted from another epoch. */
    public Layout withEpoch(Instant newEpoch) {
        return of(newEpoch, timeBits, datacenterBits, machineBits, sequenceBits);
    }

    /** The time of the lowest ID, a whole millisecond. */
    public Instant epoch() {
        return epoch;
    }

    /** The bits for the milliseconds since the epoch. */
    public int timeBits() {
        return timeBits;
    }

    /** The bits for the region's number. */
    public int datacenterBits() {
        return datacenterBits;
    }

    /** The bits for the machine ID, whose two highest values are reserved. */
    public int machineBits() {
        return machineBits;
    }

    /** The bits that tell apart one machine's IDs within a millisecond. */
    public int sequenceBits() {
        return sequenceBits;
    }

    /** The first instant that no longer fits. */
    public Instant end() {
        return epoch.plusMillis(1L << Math.min(timeBits, Long.SIZE - 1 - timeShift()));
    }

    /** The machine ID that marks keys given to existing rows by a migration. No node may use it. */
    public int backfillMachine() {
        return (1 << machineBits) - 1;
    }

    /** The machine ID that marks keys made by the database's column default. Nodes use the IDs below it. */
    public int databaseMachine() {
        return backfillMachine() - 1;
    }

    /**
     * Splits an ID into its fields.
     *
     * @throws MalformedIdException if the number is negative or wider than this layout
     */
    public IdParts decode(long id) {
        if (id < 0 || id >> timeShift() >> timeBits != 0) {
            throw new MalformedIdException(id + " is not an ID of the layout " + this + ", whose IDs run from 0 to "
                    + highestId(end().minusMillis(1)) + ".");
        }
        return new IdParts(
                epoch.plusMillis(id >> timeShift()),
                field(id, machineBits + sequenceBits, datacenterBits),
                field(id, sequenceBits, machineBits),
                field(id, 0, sequenceBits));
    }

    /**
     * Joins fields into an ID. This reserves nothing; for a new key, use {@link Snowflake#nextId}.
     *
     * @throws ClockException if the time is before the epoch or past the end
     * @throws ConfigurationException if another field does not fit
     */
    public long encode(Instant time, int datacenter, int machine, int sequence) {
        return lowestId(time)
                | (fit("datacenter", datacenter, datacenterBits) << (machineBits + sequenceBits))
                | (fit("machine", machine, machineBits) << sequenceBits)
                | fit("sequence", sequence, sequenceBits);
    }

    /**
     * The lowest ID of the millisecond that holds the given time, for range queries and partition bounds.
     *
     * @throws ClockException if the time is before the epoch or past the end
     */
    public long lowestId(Instant time) {
        if (time.isBefore(epoch) || !time.isBefore(end())) {
            throw new ClockException(time + " is outside the layout, which runs from " + epoch + " until " + end()
                    + ". Use a time inside it, or another layout.");
        }
        return (time.toEpochMilli() - epoch.toEpochMilli()) << timeShift();
    }

    /**
     * The highest ID of the millisecond that holds the given time.
     *
     * @throws ClockException if the time is before the epoch or past the end
     */
    public long highestId(Instant time) {
        return lowestId(time) | ((1L << timeShift()) - 1);
    }

    /** The form that {@link #parse} reads, such as {@code 41/0/10/12@2000-01-01T00:00:00Z}. */
    @Override
    public String toString() {
        return timeBits + "/" + datacenterBits + "/" + machineBits + "/" + sequenceBits + "@" + epoch;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Layout layout
                && epoch.equals(layout.epoch)
                && timeBits == layout.timeBits
                && datacenterBits == layout.datacenterBits
                && machineBits == layout.machineBits
                && sequenceBits == layout.sequenceBits;
    }

    @Override
    public int hashCode() {
        return Objects.hash(epoch, timeBits, datacenterBits, machineBits, sequenceBits);
    }

    private int timeShift() {
        return datacenterBits + machineBits + sequenceBits;
    }

    private static int field(long id, int shift, int bits) {
        return (int) ((id >> shift) & ((1L << bits) - 1));
    }

    private static long fit(String field, int value, int bits) {
        if (value < 0 || value >> bits != 0) {
            throw new ConfigurationException("The " + field + " number " + value + " does not fit the layout's " + bits
                    + " " + field + " bits. Use 0 to " + ((1 << bits) - 1) + ", or a layout with more.");
        }
        return value;
    }

    private static void requireBits(String field, int bits, int least, int most) {
        if (bits < least || bits > most) {
            throw new ConfigurationException(
                    "A layout cannot have " + bits + " " + field + " bits. Use " + least + " to " + most + ".");
        }
    }
}
