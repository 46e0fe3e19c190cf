package io.firnid.internal.lease;

import io.firnid.Witness;

public record WitnessStatus(String name, boolean working, String description) implements Witness {}
