package io.firnid.samples.orders.store;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;

/** One line of an order, as it is placed and as it is shown. */
public record Line(
        @NotNull @Size(max = 80) @Pattern(regexp = ONE_LINE) @Pattern(regexp = ".*" + VISIBLE + ".*")
        String product,

        @Min(1) @Max(999) int quantity) {
    private static final String ONE_LINE = "[^\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]*";

    /** A letter, digit or sign, except the Hangul fillers and the empty Braille cell, which draw nothing. */
    private static final String VISIBLE = "[\\p{L}\\p{N}\\p{P}\\p{S}&&[^\\u115F\\u1160\\u3164\\uFFA0\\u2800]]";

    /** What the constraints above ask, for whoever broke one. */
    public static final String RULE =
            "Give a product of 1 to 80 characters on one line, and a whole quantity from 1 to 999.";

    Line stripped() {
        return new Line(product.strip(), quantity);
    }
}
