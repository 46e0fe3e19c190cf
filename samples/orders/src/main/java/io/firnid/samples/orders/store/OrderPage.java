package io.firnid.samples.orders.store;

import io.firnid.PublicId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some orders, newest first. Pass {@code next} as {@code before} for the older ones; it is null on the last page. */
public record OrderPage(List<OrderView> orders, @Nullable PublicId next) {}
