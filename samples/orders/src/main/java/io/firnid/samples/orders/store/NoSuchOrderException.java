package io.firnid.samples.orders.store;

/** No order has the ID that was asked for. */
public final class NoSuchOrderException extends RuntimeException {}
