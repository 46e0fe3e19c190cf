package io.firnid.migrations.internal.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.migrations.internal.trial.TracedValue.ValueKind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.UUID;

/** Reads the constants of analysed SQL from their bytes. */
final class Constants {
    private Constants() {}

    /** A positive number that an old key could be, or a UUID of another version than 7; of an array, its first. */
    static TracedValue value(QueryNode node, String type) {
        byte[] bytes = node.bytes();
        int at = type.endsWith("[]") ? 24 : 0;
        int width =
                Map.of("smallint", 2, "integer", 4, "bigint", 8, "uuid", 16).getOrDefault(type.replace("[]", ""), 0);
        if (width == 16 && bytes.length >= at + width) {
            ByteBuffer buffer = ByteBuffer.wrap(bytes, at, width);
            UUID uuid = new UUID(buffer.getLong(), buffer.getLong());
            return uuid.version() == 7 || uuid.getMostSignificantBits() == 0
                    ? TracedValue.UNKNOWN
                    : TracedValue.of("", type, uuid.toString()).as(ValueKind.LITERAL);
        }
        long number = integer(bytes, at, width);
        return number > 0 && number < 1L << 53
                ? TracedValue.of("", type, "" + number).as(ValueKind.LITERAL)
                : TracedValue.UNKNOWN;
    }

    static String text(QueryNode constant) {
        byte[] bytes = constant.bytes();
        return bytes.length < 4 ? "" : new String(bytes, 4, bytes.length - 4, UTF_8);
    }

    static long integer(QueryNode constant) {
        return integer(constant.bytes(), 0, 4);
    }

    private static long integer(byte[] bytes, int at, int width) {
        if (width == 0 || bytes.length < at + width) {
            return 0;
        }
        ByteBuffer buffer = ByteBuffer.wrap(bytes, at, width).order(ByteOrder.LITTLE_ENDIAN);
        return width == 2 ? buffer.getShort() : width == 4 ? buffer.getInt() : buffer.getLong();
    }
}
