package io.firnid.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Fixed-width base62 in one alphabet. Immutable.
 *
 * <p>Numbers are handled in groups of five digits. A group is below 2^30, so that 128 bits can be multiplied and divided
 * by its base in 32-bit limbs without overflowing a long, and the groups do not wait for one another in the processor.
 * It is a record because the compiler then treats a constant instance's tables as constants.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Digits(byte[] symbols, byte[] values) {
    public static final int BASE = 62;
    public static final int KEY_LENGTH = 11;
    public static final int UUID_LENGTH = 22;

    public static final Digits SORTABLE = of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    public static final Digits LOWER_FIRST = of("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");

    private static final long GROUP = 916_132_832;
    private static final long LIMB = 0xFFFF_FFFFL;
    private static final long HIGHEST_FIRST_DIGIT = Long.MAX_VALUE / (GROUP * GROUP);

    /** 2^57 / 62^4, rounded up: turns a group into a binary fraction whose whole part is its first digit. */
    private static final long TO_FRACTION = (1L << 57) / (GROUP / BASE) + 1;

    private static final long FRACTION = (1L << 57) - 1;

    private static Digits of(String alphabet) {
        byte[] values = new byte[256];
        Arrays.fill(values, (byte) -1);
        for (int digit = 0; digit < BASE; digit++) {
            values[alphabet.charAt(digit)] = (byte) digit;
        }
        return new Digits(Arrays.copyOf(alphabet.getBytes(ISO_8859_1), 128), values);
    }

    public char symbol(int digit) {
        return (char) symbols[digit];
    }

    /** The digit that a character stands for, or -1. */
    public int value(char symbol) {
        return symbol < 256 ? values[symbol] : -1;
    }

    /** Eleven digits for a number that is not negative. */
    public String write(long key) {
        byte[] text = new byte[KEY_LENGTH];
        long upper = key / GROUP;
        long first = key / (GROUP * GROUP);
        text[0] = symbols[(int) first];
        writeGroup(upper - first * GROUP, text, 1);
        writeGroup(key - upper * GROUP, text, 6);
        return ascii(text);
    }

    /** The number that exactly eleven digits spell, or a negative one if the text is anything else. */
    public long readKey(CharSequence text) {
        if (text.length() != KEY_LENGTH) {
            return -1;
        }
        long first = value(text.charAt(0));
        long middle = readGroup(text, 1);
        long last = readGroup(text, 6);
        // With the highest first digit the sum can still pass 2^63, but not 2^64: it then reads as negative.
        return (first | middle | last) < 0 || first > HIGHEST_FIRST_DIGIT
                ? -1
                : (first * GROUP + middle) * GROUP + last;
    }

    /** Twenty-two digits for 128 bits. */
    public String write(UUID bits) {
        byte[] text = new byte[UUID_LENGTH];
        long a = bits.getMostSignificantBits() >>> 32;
        long b = bits.getMostSignificantBits() & LIMB;
        long c = bits.getLeastSignificantBits() >>> 32;
        long d = bits.getLeastSignificantBits() & LIMB;

        // Three long divisions, each one limb shorter, leave a quotient that fits a long.
        b |= (a % GROUP) << 32;
        c |= (b % GROUP) << 32;
        d |= (c % GROUP) << 32;
        writeGroup(d % GROUP, text, 17);
        b = ((a / GROUP) << 32) | (b / GROUP);
        c = ((b % GROUP) << 32) | (c / GROUP);
        d = ((c % GROUP) << 32) | (d / GROUP);
        writeGroup(d % GROUP, text, 12);
        c = ((b / GROUP) << 32) | (c / GROUP);
        d = ((c % GROUP) << 32) | (d / GROUP);
        writeGroup(d % GROUP, text, 7);
        long rest = ((c / GROUP) << 32) | (d / GROUP);

        writeGroup(rest % GROUP, text, 2);
        int pair = (int) (rest / GROUP);
        text[0] = symbols[pair / BASE];
        text[1] = symbols[pair % BASE];
        return ascii(text);
    }

    /** The 128 bits that the text spells from the given index to its end, or null unless that is exactly 22 digits. */
    public @Nullable UUID readUuid(CharSequence text, int from) {
        if (text.length() - from != UUID_LENGTH) {
            return null;
        }
        long first = value(text.charAt(from));
        long second = value(text.charAt(from + 1));
        long invalid = first | second;
        long a = 0;
        long b = 0;
        long c = 0;
        long d = first * BASE + second;
        for (int at = 2; at < UUID_LENGTH; at += 5) {
            long group = readGroup(text, from + at);
            invalid |= group;
            d = (d & LIMB) * GROUP + group;
            c = (c & LIMB) * GROUP + (d >>> 32);
            b = (b & LIMB) * GROUP + (c >>> 32);
            a = a * GROUP + (b >>> 32);
        }
        return invalid < 0 || a > LIMB ? null : new UUID((a << 32) | (b & LIMB), (c << 32) | (d & LIMB));
    }

    /** Each multiplication by the base moves the next digit out of the fraction, so nothing is divided. */
    private void writeGroup(long group, byte[] text, int at) {
        long fraction = group * TO_FRACTION;
        for (int i = 0; i < 5; i++) {
            text[at + i] = symbols[(int) (fraction >>> 57)];
            fraction = (fraction & FRACTION) * BASE;
        }
    }

    private long readGroup(CharSequence text, int at) {
        int a = value(text.charAt(at));
        int b = value(text.charAt(at + 1));
        int c = value(text.charAt(at + 2));
        int d = value(text.charAt(at + 3));
        int e = value(text.charAt(at + 4));
        return (a | b | c | d | e) < 0 ? -1 : (((a * BASE + b) * BASE + c) * BASE + d) * BASE + e;
    }

    /** This constructor is right for ASCII, and unlike its successors small enough to be inlined. */
    @SuppressWarnings("deprecation")
    private static String ascii(byte[] text) {
        return new String(text, 0, 0, text.length);
    }
}
