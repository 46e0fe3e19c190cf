package io.firnid.samples.orders.store;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;

/** One line of an order, as it is placed and as it is shown. */
public record Line(
        @NotBlank @Size(max = 80) @Pattern(regexp = "\\P{Cntrl}*")
        String product,

        @Min(1) @Max(999) int quantity) {
    /** What the constraints above ask, for whoever broke one. */
    public static final String RULE = "Give a product of 1 to 80 characters on one line, and a quantity from 1 to 999.";
}
